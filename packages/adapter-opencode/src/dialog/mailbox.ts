// The files through which the two halves talk. They may be threads of one process, or separate processes.
// Each terminal has a folder, holding its seat and the questions put to it with their answers.
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "@gate/node";
import * as v from "valibot";

export const SEAT = "seat";
export const QUESTION = ".question";
export const ANSWER = ".answer";

export const HEARTBEAT = 2000;
const SILENCE = 15 * HEARTBEAT;

const seatSchema = v.object({
  pid: v.number(),
  at: v.number(),
  /** Every session that the terminal has shown. */
  sessions: v.array(v.string()),
  /** The mode variable of the terminal, which a background server does not inherit. */
  mode: v.optional(v.string()),
});
export const questionSchema = v.object({ preview: v.string(), afresh: v.boolean(), expires: v.number() });
export const answerSchema = v.picklist(["once", "session", "always", "deny"]);

export type Seat = v.InferOutput<typeof seatSchema>;
export type Prompt = v.InferOutput<typeof questionSchema>;

export function terminalsFolder(home: string): string {
  return join(stateFolder(home), "terminals");
}

export function pathsIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  } catch {
    return [];
  }
}

export function post(path: string, message: unknown): void {
  writeFileSync(`${path}.new`, JSON.stringify(message), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Undefined unless a whole, valid message is there. The other half may remove it at any moment. */
export function collect<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): v.InferOutput<Schema> | undefined {
  try {
    return v.parse(schema, JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

export function readSeat(terminal: string): Seat | undefined {
  return collect(join(terminal, SEAT), seatSchema);
}

/** The process shows a crash at once, and the heartbeat shows a suspended terminal or a reused pid. */
export function isOccupied(seat: Seat | undefined): seat is Seat {
  try {
    return seat !== undefined && Date.now() - seat.at < SILENCE && process.kill(seat.pid, 0);
  } catch {
    return false;
  }
}
