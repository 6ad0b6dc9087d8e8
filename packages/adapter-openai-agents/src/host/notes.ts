// What gate must remember about a run. It is kept in the run's context, the one thing of an application's
// that `RunState` serializes.
import { AsyncLocalStorage } from "node:async_hooks";
import { createHash, randomUUID } from "node:crypto";
import type { Answer, Request, Verdict } from "@gate/core";
import type { RunContext } from "@openai/agents";

/** A call that has been decided, and has not ended. */
export interface Note {
  request: Request;
  verdict: Verdict;
  answer?: Answer;
  /** Its child has started, and is paused for an approval of its own. */
  paused?: boolean;
}

export interface Notes {
  /** For an application that names no session. */
  session: string;
  calls: Record<string, Note>;
}

const KEY = "__gate";
const besideContext = new WeakMap<object, Notes>();

/** Set inside a child, whose own context may be another than its root's. */
export const lineage = new AsyncLocalStorage<{ session: string; notes: Notes }>();

export function notesOf({ context, usage }: RunContext): Notes {
  const inherited = lineage.getStore()?.notes;
  if (inherited) return inherited;
  const holder: { [KEY]?: Notes } = Object(context);
  const notes = holder[KEY] ?? besideContext.get(usage) ?? { session: randomUUID(), calls: {} };
  // A frozen or primitive context takes no notes. `usage` is the one object that all of a run shares.
  if (holder !== context || !Reflect.set(holder, KEY, notes)) besideContext.set(usage, notes);
  return notes;
}

/** The model picks a call's id and may repeat it, so the arguments are part of its name. */
export function callKey(tool: string, callId: string | undefined, input: string): string {
  return createHash("sha256")
    .update(JSON.stringify([tool, callId, parseInput(input)]))
    .digest("base64url");
}

export function parseInput(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}
