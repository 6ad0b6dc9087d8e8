import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { lowerings, setYamlValue, tuneFile } from "@gate/node/setup";
import { type Config, openConfig } from "../config.js";

const KEYS = {
  atOnce: "max_concurrent_children",
  steps: "max_iterations",
  depth: "max_spawn_depth",
  seconds: "child_timeout_seconds",
  effort: "reasoning_effort",
};

export async function tune({ home, version }: Target): Promise<Change[]> {
  const config = openConfig(home);
  const isEarly = inRange(version, "<0.20.2") === "yes";
  const limit = (key: string, fallback: number) => Number(config.get(`delegation.${key}`) ?? fallback);
  const exposure = {
    atOnce: limit(KEYS.atOnce, isEarly ? 3 : 10),
    steps: limit(KEYS.steps, isEarly ? 50 : 250),
    depth: limit(KEYS.depth, 1),
    // A time-out of 0 or less is none at all.
    seconds: Math.max(0, limit(KEYS.seconds, 0)) || undefined,
    effort: reasoningEffort(config),
  };
  const lowered = lowerings(exposure, KEYS);

  const after = config.edited((text) =>
    lowered.reduceRight((edited, [key, value]) => setYamlValue(edited, ["delegation", key], value), text),
  );
  return tuneFile(home, config.path, after);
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
