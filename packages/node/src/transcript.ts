import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { createGate, type Outcome } from "@gate/core";
import { type GenericSchema, type InferOutput, safeParse } from "valibot";
import { openLedger } from "./ledger.js";
import { parseRecord, readAll } from "./lines.js";

const TAIL = 2 * 1024 * 1024;

/** The records of a transcript that contain some text, oldest first. */
export type Search = (text: string) => unknown[];

/**
 * Settles a session's open questions from the end of its JSON Lines transcript, for a host that runs no hook
 * when a person says no. A question that the transcript does not settle holds its children until it expires.
 * Returns how many still do.
 */
export function settleFromTranscript(
  { home, session, path }: { home: string; session: string; path: string },
  outcomeOf: (id: string, search: Search) => Outcome | undefined,
): number {
  const store = openLedger(home);
  const open = () => store.read(`session:${session}`).claims.filter(({ started }) => started === undefined);
  if (open().length === 0) return 0;
  const lines = statSync(path, { throwIfNoEntry: false })?.isFile() ? readTail(path).split("\n") : [];
  const search: Search = (text) =>
    lines.filter((line) => line.includes(text)).flatMap((line) => parseRecord(line) ?? []);
  for (const { id } of open()) {
    const outcome = outcomeOf(id, search);
    if (outcome) createGate({ store }).settle({ session, id }, outcome);
  }
  return open().filter(({ expires = 0 }) => expires > Date.now()).length;
}

/** The records of a JSON Lines transcript that fit a schema, without their other fields. A missing one has none. */
export function* readRecords<Schema extends GenericSchema>(
  path: string,
  schema: Schema,
): Generator<InferOutput<Schema>> {
  for (const record of readAll(path)) {
    const { success, output } = safeParse(schema, record);
    if (success) yield output;
  }
}

/** An id for a call that its host gave none. */
export function inventCallId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 10);
}

function readTail(path: string): string {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, TAIL));
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, buffer.length, size - buffer.length));
  } finally {
    closeSync(file);
  }
}
