// A forked skill raises no `agent.spawn`. Like any other child that nothing announced, it is held at its
// first model request.
import type { Spawn } from "../host/child.js";
import { awaitFreely, type Desk } from "./desk.js";
import type { Engine, Step, Stream } from "./engine.js";
import { callOf, portsOf } from "./ports.js";

/** Spawns that were let through, and have yet to name their child. */
const launching = new Set<Promise<unknown>>();
/** The children that were decided upon. Claude Code's own side conversations are not among them. */
export const admitted = new Set<string>();
/** Children that have begun, and whose first model request is still to come. */
export const newcomers = new Map<string, { spawn: Spawn; nested: boolean; refusal?: string }>();

/** Marks the child of a spawn that was let through as decided. */
export async function announce<Result extends { agentId?: string }>(
  spawned: Promise<Result>,
): Promise<Result> {
  const launch = spawned.then((result) => {
    if (result.agentId) admitted.add(result.agentId);
    return result;
  });
  launching.add(launch);
  return launch.finally(() => launching.delete(launch));
}

/** The refusal for a child that started unannounced and may not go on. */
export async function checkNewcomer(
  $: Engine,
  desk: Desk,
  { agentId: id = "", model }: Step,
  signal: AbortSignal,
) {
  const newcomer = newcomers.get(id);
  if (!newcomer) return undefined;
  const ports = portsOf($, signal);
  while (!admitted.has(id) && launching.size > 0) {
    await awaitFreely(
      ports,
      Promise.race(launching).catch(() => undefined),
    );
  }
  if (!admitted.has(id)) {
    if (newcomer.refusal) return newcomer.refusal;
    const { spawn, nested } = newcomer;
    const call = await callOf($, id);
    const request = { step: "request", ...call, route: "Skill", spawn: { ...spawn, model }, nested } as const;
    const verdict = await desk.admit(ports, { request, order: 0, siblingsDue: () => false });
    if (verdict.kind === "block") {
      newcomer.refusal = verdict.message;
      return verdict.message;
    }
    admitted.add(id);
  }
  newcomers.delete(id);
  return undefined;
}

/** Ends a child with these words as its result. No request goes out. */
export async function* answerLocally({ turnId, index }: Step, text: string): Stream {
  yield { kind: "text", index: 0, text };
  yield { kind: "stop", stopReason: "end_turn", usage: null };
  return { turnId, index, answer: text, toolUses: [], stopReason: "end_turn", usage: null };
}
