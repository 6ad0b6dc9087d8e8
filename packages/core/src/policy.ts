import { type Duration, milliseconds } from "./duration.js";
import type { Mode } from "./mode.js";

/** The rules by which a gate decides. */
export interface Policy {
  mode: Mode;
  /** Children per window that start without a question. */
  allowance: number;
  /** Children per window past which no earlier yes counts. */
  ceiling: number | "off";
  /** Rolling, per session. */
  window: Duration;
  /** Like `ceiling`, but per profile over 24 hours. */
  daily: number | "off";
  nested: "allow" | "block";
  yolo: "allow" | "block";
  unattended: "allow" | "block";
  /** More programs whose every run from the shell starts an agent. Each source adds to the list. */
  launchers: readonly string[];
}

/** The policy where nothing is set. */
export const DEFAULT_POLICY: Readonly<Policy> = {
  mode: "approve",
  allowance: 0,
  ceiling: 20,
  window: "1h",
  daily: "off",
  nested: "allow",
  yolo: "allow",
  unattended: "block",
  launchers: [],
};

/** The keys whose values run from tight to loose. */
type Ordered = Exclude<keyof Policy, "launchers">;

/** The settings from one source. */
export interface Layer {
  source: string;
  settings: Partial<Policy>;
  onlyTightens: boolean;
}

/** A policy, with the source of each value. */
export interface MergedPolicy {
  policy: Policy;
  /** Where each value came from. A default has no entry. */
  sources: Partial<Record<keyof Policy, string>>;
  /** Settings that would have loosened the policy from a source that may not. */
  ignored: { source: string; key: keyof Policy; value: Policy[keyof Policy] }[];
}

/** Lays each layer over the defaults, in order. */
export function mergePolicy(layers: readonly Layer[]): MergedPolicy {
  const merged: MergedPolicy = { policy: { ...DEFAULT_POLICY }, sources: {}, ignored: [] };
  for (const { source, settings, onlyTightens } of layers) {
    const { launchers = [], ...values } = settings;
    if (launchers.length > 0) {
      merged.policy.launchers = [...new Set([...merged.policy.launchers, ...launchers])];
      merged.sources.launchers = [merged.sources.launchers, source].filter(Boolean).join(", ");
    }
    for (const key of Object.keys(values) as Ordered[]) {
      const value = values[key];
      if (value === undefined || (onlyTightens && value === merged.policy[key])) continue;
      if (onlyTightens && looseness(value) > looseness(merged.policy[key])) {
        merged.ignored.push({ source, key, value });
      } else {
        Object.assign(merged.policy, { [key]: value });
        merged.sources[key] = source;
      }
    }
  }
  return merged;
}

function looseness(value: Policy[Ordered]): number {
  if (typeof value === "number") return value;
  if (value === "block") return 0;
  if (value === "off" || value === "allow" || value === "approve") return Number.POSITIVE_INFINITY;
  // A shorter window forgets children sooner.
  return -milliseconds(value);
}
