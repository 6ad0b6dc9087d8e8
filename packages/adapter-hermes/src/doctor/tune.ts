import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { backupPath, editFile, setYamlValue } from "@gate/node/setup";
import { type Config, openConfig } from "../config.js";

const FRUGAL = {
  max_concurrent_children: 2,
  max_iterations: 20,
  max_spawn_depth: 1,
  child_timeout_seconds: 600,
};
const CHEAP_EFFORTS = ["false", "none", "minimal", "low"];

export async function tune({ home, version }: Target): Promise<Change[]> {
  const config = openConfig(home);
  const isEarly = inRange(version, "<0.20.2") === "yes";
  const defaults = {
    max_concurrent_children: isEarly ? 3 : 10,
    max_iterations: isEarly ? 50 : 250,
    max_spawn_depth: 1,
    child_timeout_seconds: 0,
  };

  const lowered: [string, string | number][] = Object.entries(FRUGAL).filter(([key, frugal]) => {
    const value = Number(config.get(`delegation.${key}`) ?? defaults[key as keyof typeof FRUGAL]);
    // A time-out of 0 is none at all.
    return value > frugal || (key === "child_timeout_seconds" && value <= 0);
  });
  if (!CHEAP_EFFORTS.includes(reasoningEffort(config))) lowered.push(["reasoning_effort", "low"]);
  if (lowered.length === 0) return [];

  const after = config.edited((text) =>
    lowered.reduceRight((edited, [key, value]) => setYamlValue(edited, ["delegation", key], value), text),
  );
  return editFile("lower the limits on subagents", config.path, after, {
    backup: backupPath(home, "config.before-tune.yaml"),
  });
}

export function reasoningEffort(config: Config): string {
  const settings = ["delegation", "agent"].map((section) => config.get(`${section}.reasoning_effort`));
  return String(settings.find((effort) => effort || effort === false) ?? "medium").toLowerCase();
}

export function instructions({ home }: Target): string {
  const path = join(home, "SOUL.md");
  // A file with only gate's line in it would become the agent's whole identity.
  if (!existsSync(path)) throw new Error(`${path} does not exist yet. Start Hermes once, which writes it`);
  return path;
}
