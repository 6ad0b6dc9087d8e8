// What one yes can start.
import { join } from "node:path";
import type { Change, Check, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import {
  type Exposure,
  exposureCheck,
  lowerings,
  readConfig,
  setJsoncValue,
  tuneFile,
} from "@gate/node/setup";
import { profileSetting } from "./settings.js";

const KEYS = { atOnce: "maxConcurrency", depth: "maxDepth" };
// As measured with a custom provider. A signed-in Copilot takes it from the plan.
const AT_ONCE = 32;

export function exposure(target: Target): Check {
  const check = exposureCheck(limitsOf(target));
  // The doctor cannot see the plan.
  return { ...check, message: `${check.message}; a plan without usage-based billing keeps its own limits` };
}

export async function tune(target: Target): Promise<Change[]> {
  // Whatever a release makes of 0, it was meant to be tighter.
  const lowered = lowerings(limitsOf(target), KEYS).filter(
    ([key]) => profileSetting(target, "subagents", key) !== 0,
  );
  const path = join(target.home, "settings.json");
  const after = lowered.reduceRight(
    (text, [key, value]) => setJsoncValue(text, ["subagents", key], value),
    readConfig(path) ?? "",
  );
  return tuneFile(target.home, path, after);
}

/** Copilot takes no limits from a project. Each type of agent has its own model, and this is the usual type's. */
function limitsOf(target: Target): Exposure {
  const count = (key: string) => {
    const value = profileSetting(target, "subagents", key);
    return typeof value === "number" && value >= 1 ? value : undefined;
  };
  const choice = (...key: string[]) => {
    const value = profileSetting(target, ...key);
    return typeof value === "string" && value !== "inherit" ? value : undefined;
  };
  const usual = ["subagents", "agents", "general-purpose"];
  return {
    atOnce: count(KEYS.atOnce) ?? AT_ONCE,
    depth: count(KEYS.depth) ?? (inRange(target.version, "<1.0.71") === "yes" ? 6 : 4),
    effort: choice(...usual, "effortLevel") ?? choice("effortLevel"),
    model: choice(...usual, "model"),
  };
}
