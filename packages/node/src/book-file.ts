import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { applyEntry, type Entry, emptyTally, type Tally } from "@gate/core";
import { parseRecord, readLines } from "./lines.js";

/** A tally up to a byte offset of one file. It is only a cache: a lost or torn one is worked out again. */
interface Checkpoint {
  file: string;
  offset: number;
  tally: Tally;
}

const CHECKPOINT_EVERY = 4096;
const BOOKS_REMEMBERED = 64;

const remembered = new Map<string, Checkpoint & { saved: number }>();

/** A book's tally, at the cost of the entries that were appended since its last checkpoint. */
export function readBook(path: string, { checkpoint = true } = {}): Tally {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return emptyTally();
  const file = `${stats.ino} ${stats.birthtimeMs}`;
  const fits = (known?: Checkpoint) => known?.file === file && known.offset <= stats.size;

  let book = remembered.get(path);
  if (!book || !fits(book)) {
    const stored = readCheckpoint(path);
    const start = stored && fits(stored) ? stored : { file, offset: 0, tally: emptyTally() };
    book = { ...start, saved: start.offset };
  }
  const { tally } = book;
  for (const { records, end } of readLines<Entry>(path, book.offset, stats.size)) {
    for (const entry of records) applyEntry(tally, entry);
    book.offset = end;
  }
  if (remembered.size >= BOOKS_REMEMBERED) remembered.clear();
  remembered.set(path, book);

  // A large tally is saved less often, which keeps the cost for each entry constant.
  if (checkpoint && book.offset - book.saved > CHECKPOINT_EVERY + 64 * tally.claims.length) {
    book.saved = book.offset;
    writeFileSync(checkpointPath(path), JSON.stringify({ file, offset: book.offset, tally }), {
      mode: 0o600,
    });
  }
  return tally;
}

function checkpointPath(book: string): string {
  return `${book}.tally`;
}

function readCheckpoint(book: string): Checkpoint | undefined {
  const path = checkpointPath(book);
  return existsSync(path) ? parseRecord(readFileSync(path, "utf8")) : undefined;
}
