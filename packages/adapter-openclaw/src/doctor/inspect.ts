import { type Check, type Inspection, messageOf, type Stage, type Target } from "@gate/core";
import { detect, downgradeOf, inRange } from "@gate/detect";
import { fail, opens, pass, warn } from "@gate/node/setup";
import { APPROVE, BLOCK, GUARDS_USAGE, PLUGIN, USAGE_ACCESS } from "../facts.js";
import { at, isFields, text } from "../values.js";
import { type Config, openConfig } from "./config.js";
import { exposure } from "./limits.js";
import { pluginChecks } from "./plugin-checks.js";
import { deniesDelegation } from "./tools.js";

const UPDATE = "openclaw update";

export async function inspect(target: Target, stage: Stage): Promise<Inspection> {
  let config: Config;
  try {
    config = openConfig(target);
  } catch (error) {
    return {
      checks: [fail("config", messageOf(error), "mend the file; until then OpenClaw does not start")],
    };
  }
  const [approve, block] = [detect(APPROVE, target), detect(BLOCK, target)];
  return {
    off: deniesDelegation(config) ? "tools.deny takes away every delegating tool" : undefined,
    downgrade: downgradeOf(approve),
    checks: [
      ...(await pluginChecks(target, stage, config)),
      block.supported === "yes"
        ? pass("block-honoured", block.cause)
        : block.supported === "no"
          ? opens("block-honoured", block.cause, UPDATE)
          : fail("block-honoured", block.cause, "check that openclaw --version runs; it needs a recent Node"),
      approve.supported === "yes"
        ? pass("approve-honoured", approve.cause)
        : warn("approve-honoured", `${approve.cause}, so approve mode acts as block`, UPDATE),
      settings(config),
      harness(config),
      tokens(config, target),
      exposure(config, target),
    ],
  };
}

function settings(config: Config): Check {
  const keys = ["plugins", "entries", PLUGIN, "config"];
  return Object.keys(Object(config.get(...keys))).length > 0
    ? warn("plugin-settings", `gate does not read ${keys.join(".")}`, "move those settings to gate.yaml")
    : pass("plugin-settings", "no setting of gate's is misplaced");
}

function tokens(config: Config, { version }: Target): Check {
  if (inRange(version, GUARDS_USAGE) !== "yes" || config.get(...USAGE_ACCESS) === true)
    return pass("tokens", "no setting keeps token counts from gate");
  const fix = `set ${USAGE_ACCESS.join(".")} to true in ${config.path}`;
  return warn("tokens", "OpenClaw does not tell gate what subagents use", fix);
}

function harness(config: Config): Check {
  const named = harnessesIn([config.get("agents"), config.get("models")]);
  if (config.get("plugins", "entries", "codex", "enabled") === true) named.push("codex");
  const external = [...new Set(named)].filter((id) => !["openclaw", "pi", "auto"].includes(id));
  if (external.length === 0) return pass("harness", "no external agent harness is configured");
  return warn(
    "harness",
    `gate does not see subagents that start inside ${external.join(", ")}`,
    "use the built-in harness, or gate that program too",
  );
}

function harnessesIn(value: unknown): string[] {
  if (typeof value === "string") return value.match(/^[\w-]+-cli(?=\/)/) ?? [];
  if (!isFields(value) && !Array.isArray(value)) return [];
  return [text(at(value, "agentRuntime", "id")) ?? [], ...Object.values(value).map(harnessesIn)].flat();
}
