import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createGate } from "@gate/core";
import { openLedger, parseEvent, readRecords } from "@gate/node";
import * as v from "valibot";
import { ownHome } from "../home.js";
import { eventSchema } from "./event.js";

const LATELY = 10 * 60_000;

const replySchema = v.object({
  id: v.string(),
  model: v.optional(v.string()),
  tokens: v.object({ total: v.number() }),
});

/**
 * Records the tokens of the session's children. `AfterTool` does not say which transcript is its child's, so
 * this reads all that changed lately. That also covers a child that was interrupted, for which no hook runs.
 */
export function meterChildren(input: unknown): void {
  const { session_id: session, transcript_path: parent, cwd } = parseEvent(eventSchema, input);
  if (!parent) return;
  const store = openLedger(ownHome(cwd));
  for (const path of changedLately(join(dirname(parent), basename(session)))) {
    const child = basename(path, ".jsonl");
    let recorded = store.read("profile").recent?.find((known) => known.child === child)?.tokens ?? 0;
    // Again after writing, since the hook of a parallel child may have written a later count first.
    for (let used = usageIn(path); used.tokens !== recorded; used = usageIn(path)) {
      createGate({ store }).meter({ session, child, ...used });
      recorded = used.tokens;
    }
  }
}

function changedLately(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(folder, name))
    .filter((path) => Date.now() - statSync(path).mtimeMs < LATELY);
}

function usageIn(path: string): { model?: string; tokens: number } {
  const records = [...readRecords(path, replySchema)];
  // A reply is written again each time that it changes.
  const replies = new Map(records.map(({ id, tokens }) => [id, tokens.total]));
  return {
    model: records.findLast(({ model }) => model)?.model,
    tokens: [...replies.values()].reduce((sum, tokens) => sum + tokens, 0),
  };
}
