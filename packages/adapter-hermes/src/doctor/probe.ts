import type { Stage, Target } from "@gate/core";
import { runProgram } from "@gate/node/setup";
import { PLUGIN } from "../facts.js";
import { rehearse } from "./rehearse.js";

/** What the plugin's own command reports from inside Hermes. */
export interface Findings {
  block: boolean;
  approve: boolean;
  coreFault: string | null;
  limits: {
    max_concurrent_children?: number;
    max_iterations?: number;
    max_spawn_depth?: number;
    child_timeout_seconds?: number;
  };
  /** Whether Hermes honours `delegation.fallback_providers` itself, or has the hook with which gate can. */
  childChain: "native" | "patchable" | "missing";
}

export type Probe =
  { findings: Findings } | { findings?: undefined; loaded: "no" | "unknown"; output: string };

/** Asks the real Hermes, in a copy, because every start of Hermes writes to its home. */
export async function probe(target: Target, stage: Stage): Promise<Probe> {
  const { env } = await rehearse(target, stage, "gated");
  const { stdout, stderr } = await runProgram(target.executable, [PLUGIN], {
    ...stage,
    env: { ...stage.env, ...env },
  });
  const report = stdout.match(/^\{"gate".*/m)?.[0];
  if (report) return { findings: JSON.parse(report).gate };
  // The command exists only if the plugin loaded, whatever `hermes plugins list` says.
  const unknownCommand = /invalid choice|not a `?hermes`? command/.test(stderr);
  return { loaded: unknownCommand ? "no" : "unknown", output: stderr.trim().split("\n").at(-1) ?? "" };
}
