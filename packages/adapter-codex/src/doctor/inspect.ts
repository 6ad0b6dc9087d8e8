import { type Inspection, messageOf, type Policy, type Stage, type Target } from "@gate/core";
import { exposureCheck, fail, opens } from "@gate/node/setup";
import { catalogue, exposureOf, forcesNewerTools } from "./exposure.js";
import { hookChecks, layerCheck, pluginChecks } from "./plugin-checks.js";
import { probe } from "./probe.js";
import { cachedCopies, configPath, installCommand, readToml, type Settings, tableAt } from "./profile.js";
import { promptChecks } from "./prompt-checks.js";

export async function inspect(target: Target, stage: Stage, policy: Policy): Promise<Inspection> {
  let config: Settings;
  try {
    config = readToml(configPath(target.home));
  } catch (error) {
    return { checks: [fail("config", messageOf(error), "mend the file; until then Codex does not start")] };
  }
  const [findings, models] = await Promise.all([probe(target), catalogue(target)]);
  const exposure = exposureCheck(exposureOf(findings.settings, models));
  const off = offersDelegation(findings.settings) ? undefined : "agents are disabled";
  if (cachedCopies(target.home).length === 0)
    return {
      off,
      checks: [opens("plugin-installed", "gate is not installed", installCommand(target)), exposure],
    };
  return {
    off,
    checks: [
      ...(await pluginChecks(target, config, stage)),
      ...hookChecks(target, findings),
      layerCheck(target),
      ...(await promptChecks(target, config, findings, policy)),
      exposure,
    ],
  };
}

/** `features.multi_agent = false` leaves the newer tools on, and enabling those outranks `agents.enabled`. */
function offersDelegation(settings: Settings): boolean {
  return forcesNewerTools(settings) || tableAt(settings, "agents").enabled !== false;
}
