import { existsSync } from "node:fs";
import { type Inspection, messageOf, type Policy, type Stage, type Target } from "@gate/core";
import { detect, downgradeOf } from "@gate/detect";
import { fail, opens, pass } from "@gate/node/setup";
import { type Config, openConfig } from "../config.js";
import { APPROVE } from "../facts.js";
import { approvalChecks } from "./approval-checks.js";
import { costChecks } from "./cost-checks.js";
import { installChecks, probeChecks } from "./plugin-checks.js";
import { probe } from "./probe.js";
import { delegatingPlatforms } from "./toolsets.js";

export async function inspect(target: Target, stage: Stage, policy: Policy): Promise<Inspection> {
  if (target.name !== "default" && !existsSync(target.home)) {
    return { checks: [fail("profile", `${target.home} does not exist`, "hermes profile use default")] };
  }
  let config: Config;
  try {
    config = openConfig(target.home);
  } catch (error) {
    return {
      checks: [opens("config", messageOf(error), "mend the file; until then Hermes loads no plugins")],
    };
  }

  const platforms = delegatingPlatforms(target.home, config);
  const installed = await installChecks(target, config);
  // A probe could only repeat what has already failed.
  const probed = installed.some(({ status }) => status === "fail") ? undefined : await probe(target, stage);
  const approve = detect(APPROVE, { version: target.version, observed: probed?.findings?.approve });
  const off = platforms.length === 0 ? "the delegation toolset is disabled" : undefined;
  return {
    off,
    downgrade: downgradeOf(approve),
    checks: [
      pass("delegation-toolset", off ?? `delegation is offered on ${platforms.join(", ")}`),
      ...installed,
      ...(probed ? probeChecks(target, probed, approve) : []),
      ...(off ? [] : await approvalChecks(target, config, policy)),
      ...(probed?.findings ? costChecks(config, probed.findings) : []),
    ],
  };
}
