import type { AllowReason, AskReason, BlockReason } from "./decide.js";
import type { Call, Grant, Outcome, Usage } from "./request.js";
import { applyEntry, type Entry, emptyTally, type Tally } from "./tally.js";

/** `profile` holds `always` and recent usage, `daily` the claims of all sessions, and each session has its own. */
export type Book = "profile" | "daily" | `session:${string}`;

export interface DecisionEvent extends Call {
  type: "decision";
  route: string;
  count: number | "unknown";
  decision: "allow" | "ask" | "block";
  reason: AllowReason | AskReason | BlockReason;
  preview: string;
  /** Why a block was one. */
  cause?: string;
}

/** One line of the log. The log is only ever written by a decision, never read by one. */
export type LogEvent = { at: number } & (
  | DecisionEvent
  | ({ type: "outcome"; outcome: Outcome } & Call)
  | ({ type: "usage" } & Usage)
  | { type: "grant"; session?: string; grant: Grant }
  | { type: "revoke"; session?: string }
  | { type: "escape"; session: string; preview: string }
  | { type: "failure" | "warning"; cause: string }
);

/** Where one profile's record lives. Any method may throw, which blocks the delegation. */
export interface Store {
  /** The tally of all that has been appended so far, by this process or any other. */
  read(book: Book): Tally;
  append(book: Book, entry: Entry): void;
  log(event: LogEvent): void;
}

/** A store that lasts as long as the process, and keeps no log. */
export function createMemoryStore(): Store {
  const tallies = new Map<Book, Tally>();
  const read = (book: Book) => tallies.get(book) ?? emptyTally();
  return {
    read,
    append(book, entry) {
      const tally = read(book);
      applyEntry(tally, entry);
      tallies.set(book, tally);
    },
    log() {},
  };
}
