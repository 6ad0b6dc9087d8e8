import { closeSync, fstatSync } from "node:fs";
import { applyEntry, type Entry, emptyTally, type Tally } from "@gate/core";
import { readCache, writeCache } from "./cache-file.js";
import { openIfAny, readLines } from "./lines.js";

/** A tally up to a byte offset of one file. It is only a cache: a lost or torn one is worked out again. */
interface Checkpoint {
  file: string;
  offset: number;
  tally: Tally;
}

interface Reading {
  checkpoint?: boolean;
  /** Called after each batch. It may throw, and the next reading then carries on from there. */
  onProgress?(): void;
}

const CHECKPOINT_EVERY = 4096;
const BOOKS_REMEMBERED = 64;

const remembered = new Map<string, Checkpoint & { saved: number }>();

/** A book's tally, at the cost of the entries that were appended since its last checkpoint. */
export function readBook(path: string, reading: Reading = {}): Tally {
  const descriptor = openIfAny(path);
  if (descriptor === undefined) return emptyTally();
  try {
    return catchUp(path, descriptor, reading);
  } finally {
    closeSync(descriptor);
  }
}

export function checkpointPath(book: string): string {
  return `${book}.tally`;
}

function catchUp(path: string, descriptor: number, { checkpoint = true, onProgress }: Reading): Tally {
  // Of the open file, since pruning may have put another at the path by now.
  const { ino, birthtimeMs, size } = fstatSync(descriptor);
  const file = `${ino} ${birthtimeMs}`;
  const fits = (known?: Checkpoint) => known?.file === file && known.offset <= size;

  let book = remembered.get(path);
  if (!book || !fits(book)) {
    const stored = readCache<Checkpoint>(checkpointPath(path));
    const start = stored && fits(stored) ? stored : { file, offset: 0, tally: emptyTally() };
    book = { ...start, saved: start.offset };
  }
  if (remembered.size >= BOOKS_REMEMBERED) remembered.clear();
  remembered.set(path, book);

  const { tally } = book;
  try {
    for (const { records, end } of readLines<Entry>(descriptor, book.offset, size)) {
      for (const entry of records) applyEntry(tally, entry);
      book.offset = end;
      onProgress?.();
    }
    return tally;
  } finally {
    // A large tally is saved less often, which keeps the cost for each entry constant.
    if (checkpoint && book.offset - book.saved > CHECKPOINT_EVERY + 64 * tally.claims.length) {
      book.saved = book.offset;
      writeCache(checkpointPath(path), { file, offset: book.offset, tally });
    }
  }
}
