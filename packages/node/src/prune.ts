// Keeps the ledger from growing for ever. Days are counted, not dated, so no jump of the clock ages anything.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Entry, Tally } from "@gate/core";
import { checkpointPath, readBook } from "./book-file.js";
import { attempt } from "./cache-file.js";
import { appendLine, jsonLinesIn, lineOf, readAll } from "./lines.js";
import { rewrite } from "./rewrite.js";

const DAYS_KEPT = 90;
const MOST_SECONDS = 0.5;
const LARGE_BOOK = 256 * 1024;
// A shorter book counts its revisions anew. It must end up too far below the old count for a claim that was
// decided on the old book to name a revision of the new one.
const FEWEST_DROPPED = 1000;

/** Runs when a day's log file has been begun. Never throws, and leaves for the next day what it has no time for. */
export function beginDay(folder: string, log: string, seconds = MOST_SECONDS): void {
  const end = process.uptime() + seconds;
  const hasTime = () => process.uptime() < end;
  const oldest = attempt(() => pruneLog(folder, log));
  for (const name of ["profile.jsonl", "daily.jsonl"]) attempt(() => shorten(join(folder, name), hasTime));
  if (oldest === undefined) return;
  attempt(() => pruneNotes(join(folder, "notes"), oldest, hasTime));
  attempt(() => pruneSessions(join(folder, "sessions"), oldest, hasTime));
}

/** Gives the earliest date that is kept, once the log is full. */
function pruneLog(folder: string, today: string): number | undefined {
  const index = join(folder, "days.jsonl");
  const begun = () => {
    const all = [...readAll<{ days: string[] }>(index)].flatMap(({ days }) => days);
    // Each day once, where it came last.
    return [...new Set(all.reverse())].reverse();
  };
  const days = jsonLinesIn(join(folder, "log"))
    .map(dayOf)
    .filter((day) => /^\d{4}-\d\d-\d\d$/.test(day));
  // A day that is not listed counts as begun just now.
  const listed = new Set(begun());
  appendLine(index, { days: [...days.filter((day) => !listed.has(day)), dayOf(today)] });
  if (days.length < DAYS_KEPT) return undefined;

  const order = new Map(begun().map((day, turn) => [day, turn]));
  days.sort((a, b) => (order.get(a) ?? Number.MAX_SAFE_INTEGER) - (order.get(b) ?? Number.MAX_SAFE_INTEGER));
  const kept = days.splice(-DAYS_KEPT);
  const logOf = (day: string) => join(folder, "log", `${day}.jsonl`);
  for (const day of days) rmSync(logOf(day), { force: true });
  rewrite(index, () => lineOf({ days: begun().filter((day) => existsSync(logOf(day))) }));
  return Math.min(...kept.map(Date.parse));
}

function dayOf(log: string): string {
  return basename(log, ".jsonl");
}

function pruneNotes(folder: string, oldest: number, hasTime: () => boolean): void {
  for (const name of readdirSync(folder)) {
    if (!hasTime()) return;
    if (statSync(join(folder, name)).mtimeMs < oldest) rmSync(join(folder, name));
  }
}

function pruneSessions(folder: string, oldest: number, hasTime: () => boolean): void {
  const books = jsonLinesIn(folder);
  // From anywhere, or the books that must stay could use up every day's time.
  const first = Math.floor(Math.random() * books.length);
  for (const path of [...books.slice(first), ...books.slice(0, first)]) {
    if (!hasTime()) return;
    const isOver = () =>
      statSync(path).mtimeMs < oldest && !stillMatters(readBook(path, { checkpoint: false }), oldest);
    attempt(() => {
      if (isOver() && rewrite(path, () => (isOver() ? "" : undefined)))
        rmSync(checkpointPath(path), { force: true });
    });
  }
}

function stillMatters({ granted, more, locked, claims }: Tally, oldest: number): boolean {
  return granted || more > 0 || locked || claims.some(({ until }) => until >= oldest);
}

/** Rewrites one of the two books that every session shares, as the few entries that give the same standing. */
function shorten(path: string, hasTime: () => boolean): void {
  if (statSync(path).size < LARGE_BOOK) return;
  const onProgress = () => {
    if (!hasTime()) throw new Error("out of time");
  };
  // The long reading comes first, since any write during the second cancels the rewrite.
  readBook(path, { onProgress });
  rewrite(path, () => {
    const tally = readBook(path, { checkpoint: false });
    const entries = restate(tally);
    return tally.revision - entries.length < FEWEST_DROPPED ? undefined : entries.map(lineOf).join("");
  });
}

function restate({ granted, grant, recent = [], claims, restarted }: Tally): Entry[] {
  const turn = ({ started, made }: Tally["claims"][number]) => started ?? made;
  return [
    ...(granted && grant ? [{ type: "grant", ...grant } as const] : []),
    ...recent.map((usage) => ({ type: "usage", ...usage }) as const),
    ...claims
      .filter(({ started = restarted }) => started >= restarted)
      .sort((a, b) => turn(a) - turn(b))
      .map(({ type, id, at, count, reason, until, started, expires, restarts }) => ({
        ...{ type, id, at, count, reason, until },
        ...(started === undefined && { expires, restarts }),
      })),
  ];
}
