import type { AllowReason, AskReason, BlockReason } from "./decide.js";
import { DAY, HOUR } from "./duration.js";
import type { Call, Grant, Outcome, Usage } from "./request.js";
import { ageBetween, applyEntry, type Entry, emptyTally, type Tally } from "./tally.js";

/** `profile` holds `always` and recent usage, `daily` the claims of all sessions, and each session has its own. */
export type Book = "profile" | "daily" | `session:${string}`;

/** The log's record of one decision. */
export interface DecisionEvent extends Call {
  type: "decision";
  route: string;
  count: number | "unknown";
  decision: "allow" | "ask" | "block";
  reason: AllowReason | AskReason | BlockReason;
  preview: string;
  /** Its children existed already. */
  wakes?: true;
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

/**
 * A store that lasts as long as the process, and keeps no log. It forgets a session, grants included, once that
 * has been idle for a day of the store's use and none of its children can count any more.
 */
export function createMemoryStore(now: () => number = Date.now): Store {
  const books = new Map<Book, { tally: Tally; usedAt: number; keepFor: number }>();
  // The store's own time, which a jump of the clock hardly moves.
  let [at, seenAt, sweptAt] = [0, now(), 0];

  function open(book: Book) {
    const time = now();
    at += ageBetween(seenAt, time);
    seenAt = time;
    if (at - sweptAt > HOUR) {
      sweptAt = at;
      for (const [name, { usedAt, keepFor }] of books)
        if (name.startsWith("session:") && at - usedAt > keepFor) books.delete(name);
    }
    const kept = books.get(book) ?? { tally: emptyTally(), usedAt: at, keepFor: DAY };
    kept.usedAt = at;
    return kept;
  }

  return {
    read: (book) => open(book).tally,
    append(book, entry) {
      const kept = open(book);
      applyEntry(kept.tally, entry);
      if (entry.type === "claim") kept.keepFor = Math.max(kept.keepFor, entry.until - entry.at);
      books.set(book, kept);
    },
    log() {},
  };
}
