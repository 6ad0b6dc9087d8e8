import { basename } from "node:path";
import { type Change, type Check, plural } from "@gate/core";
import { backupPath, editFile, readConfig } from "./changes.js";
import { pass } from "./checks.js";

/** What one yes can start, from a host's effective settings. A limit that is absent does not exist. */
export interface Exposure {
  atOnce?: number;
  steps?: number;
  depth?: number;
  seconds?: number;
  /** Absent where the model's own default applies. */
  effort?: string;
  /** Absent where children run on the parent's. */
  model?: string;
  /** The models to which a child fails over, on a host that has such a chain. */
  fallbacks?: readonly string[];
}

const FRUGAL = { atOnce: 2, steps: 20, depth: 1, seconds: 600, effort: "low" } as const;
const CHEAP_EFFORTS = ["false", "off", "none", "minimal", "low"];

export type FrugalSetting = keyof typeof FRUGAL;

/** The check that says what one yes can start. */
export function exposureCheck({ atOnce, steps, depth, seconds, effort, model, fallbacks }: Exposure): Check {
  const parts = [
    `one yes can start ${atOnce === undefined ? "any number of subagents" : plural(atOnce, "subagent")}` +
      ` of ${steps === undefined ? "unlimited steps" : plural(steps, "step")} each`,
    depth === undefined ? "to any depth" : `to a depth of ${depth}`,
    seconds === undefined ? "with no time-out" : `with a time-out of ${seconds} s`,
    `at ${effort ?? "the default"} effort on ${model ?? "the parent's model"}`,
    ...(fallbacks ? [`falling back to ${fallbacks.join(", then ") || "nothing"}`] : []),
  ];
  return pass("exposure", parts.join(", "));
}

/** The frugal value for each of a host's own `keys` that is looser now. Nothing is ever raised. */
export function lowerings<Key>(
  exposure: Exposure,
  keys: Partial<Record<FrugalSetting, Key>>,
): [key: Key, value: number | string][] {
  const isLooser = (setting: FrugalSetting) =>
    setting === "effort"
      ? !CHEAP_EFFORTS.includes(exposure.effort?.toLowerCase() ?? "")
      : (exposure[setting] ?? Number.POSITIVE_INFINITY) > FRUGAL[setting];
  return (Object.entries(keys) as [FrugalSetting, Key][])
    .filter(([setting]) => isLooser(setting))
    .map(([setting, key]) => [key, FRUGAL[setting]]);
}

/** The change that gives one of a profile's files its tuned text, with a backup apart from install's. */
export function tuneFile(home: string, path: string, after: string): Change[] {
  if (after === (readConfig(path) ?? "")) return [];
  const backup = backupPath(home, `before-tune.${basename(path)}`);
  return editFile("lower the limits on subagents", path, after, { backup });
}
