import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Book, LogEvent, Store, Tally } from "@gate/core";
import fnv1a from "@sindresorhus/fnv1a";
import { readBook } from "./book-file.js";
import { appendLine, jsonLinesIn, readAll } from "./lines.js";
import { beginDay } from "./prune.js";

const FORMAT = 1;

/** A profile's store on disk, with the ways to read it that only people need. */
export interface Ledger extends Store {
  /** The log, oldest first. */
  history(since?: number): Iterable<LogEvent>;
  /** The tallies of the profile and of each session that was ever given a grant. Writes nothing. */
  grantees(): Tally[];
}

/** Gate's folder in a profile's home. */
export function stateFolder(home: string): string {
  return join(home, "gate");
}

/** Where an adapter may leave a small file for its later runs. Such files are pruned along with the log. */
export function notePath(home: string, name: string): string {
  const folder = join(stateFolder(home), "notes");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, safeName(name));
}

/** Opens `gate/` in a profile's home. Nothing is created until something is written. */
export function openLedger(home: string): Ledger {
  const folder = stateFolder(home);
  const formatPath = join(folder, "format");
  // The file is empty for a moment while another process creates it, and stays so if the disk was full.
  const format = existsSync(formatPath) ? readFileSync(formatPath, "utf8").trim() : "";
  let marked = format !== "";
  if (marked && format !== String(FORMAT)) {
    throw new Error(
      `the ledger in ${folder} has format ${format}, and this gate reads format ${FORMAT}. Update gate`,
    );
  }

  function append(path: string, record: object): void {
    if (!marked) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(formatPath, `${FORMAT}\n`, { mode: 0o600 });
      marked = true;
    }
    appendLine(path, record);
  }

  const bookPath = (book: Book) => join(folder, bookFile(book));
  const granteesPath = join(folder, "grantees.jsonl");
  const logPath = (at: number) => join(folder, "log", `${new Date(at).toISOString().slice(0, 10)}.jsonl`);
  return {
    read: (book) => readBook(bookPath(book)),
    append(book, entry) {
      if (entry.type === "grant") append(granteesPath, { book });
      append(bookPath(book), entry);
    },
    log(event) {
      const path = logPath(event.at);
      const isNewDay = !existsSync(path);
      append(path, event);
      if (isNewDay) beginDay(folder, path);
    },
    *history(since = 0) {
      for (const path of jsonLinesIn(join(folder, "log")).filter((path) => path >= logPath(since))) {
        for (const event of readAll<LogEvent>(path)) if (event.at >= since) yield event;
      }
    },
    grantees() {
      const books = new Set([...readAll<{ book: Book }>(granteesPath)].map(({ book }) => book));
      return [...books].sort().map((book) => readBook(bookPath(book), { checkpoint: false }));
    },
  };
}

function bookFile(book: Book): string {
  return book.startsWith("session:") ? join("sessions", `${safeName(book)}.jsonl`) : `${book}.jsonl`;
}

/** An id is the host's text. Its hash is a safe name on every file system. */
function safeName(id: string): string {
  return fnv1a(id, { size: 128 }).toString(16);
}
