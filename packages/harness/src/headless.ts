import type { Rehearsal, Target } from "@gate/core";
import { type Finished, runProgram } from "@gate/node/setup";

/** Runs one prompt with nobody there, until its children have reached the model. */
export function runHeadless(
  rehearsal: Pick<Rehearsal, "headless" | "serve">,
  prompt: string,
  { executable, env, cwd }: Pick<Target, "executable" | "env" | "cwd">,
): Promise<Finished> {
  const run = () => runProgram(executable, rehearsal.headless(prompt), { env, cwd });
  return rehearsal.serve ? rehearsal.serve({ env, cwd }, run) : run();
}
