// JSON Lines that many processes append to, and that any of them may die in the middle of.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { keepsWrite } from "./rewrite.js";

const NEWLINE = 0x0a;
const CHUNK = 64 * 1024;
const MOST_TRIES = 10;

/** The first newline closes whatever a killed writer left, so that it cannot spoil this record. */
export function lineOf(record: object): string {
  return `\n${JSON.stringify(record)}\n`;
}

export function appendLine(path: string, record: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const file = openSync(path, "a", 0o600);
    try {
      writeFileSync(file, lineOf(record));
      if (keepsWrite(path, file)) return;
    } finally {
      closeSync(file);
    }
  }
  throw new Error(`${path} keeps being replaced`);
}

/** A descriptor for reading, or undefined if there is no such file. Pruning may remove one at any moment. */
export function openIfAny(path: string): number | undefined {
  try {
    // An exception costs more than the extra look. `existsSync` would take an unreadable file for none.
    return statSync(path, { throwIfNoEntry: false }) && openSync(path, "r");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** The whole records between two byte offsets, in batches, each with the offset at which to carry on. */
export function* readLines<T>(
  file: number,
  from: number,
  to: number,
): Generator<{ records: T[]; end: number }> {
  for (let end = from, size = CHUNK; end < to; ) {
    const buffer = Buffer.allocUnsafe(Math.min(size, to - end));
    const read = readSync(file, buffer, 0, buffer.length, end);
    const whole = buffer.subarray(0, read).lastIndexOf(NEWLINE) + 1;
    if (whole === 0 && read < size) return;
    if (whole === 0) size *= 2;
    end += whole;
    const records = buffer
      .toString("utf8", 0, whole)
      .split("\n")
      .map(parseRecord<T>);
    yield { records: records.filter((record) => record !== undefined), end };
  }
}

/** Every whole record of a file, which may be missing. */
export function* readAll<T>(path: string): Generator<T> {
  const file = openIfAny(path);
  if (file === undefined) return;
  try {
    for (const { records } of readLines<T>(file, 0, fstatSync(file).size)) yield* records;
  } finally {
    closeSync(file);
  }
}

/** Undefined for a record that was cut short. */
export function parseRecord<T>(text: string): T | undefined {
  if (!text.startsWith("{")) return undefined;
  try {
    return JSON.parse(text) as T;
  } catch {
    return undefined;
  }
}

/** The paths of a folder's JSON Lines files, by name. */
export function jsonLinesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => join(folder, name));
}
