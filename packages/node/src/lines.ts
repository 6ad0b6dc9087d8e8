// JSON Lines that many processes append to, and that any of them may die in the middle of.
import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";

const NEWLINE = 0x0a;
const CHUNK = 64 * 1024;

export function appendLine(path: string, record: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // The first newline closes whatever a killed writer left, so that it cannot spoil this record.
  appendFileSync(path, `\n${JSON.stringify(record)}\n`, { mode: 0o600 });
}

/** The whole records between two byte offsets, in batches, each with the offset at which to carry on. */
export function* readLines<T>(
  path: string,
  from: number,
  to: number,
): Generator<{ records: T[]; end: number }> {
  if (from >= to) return;
  const file = openSync(path, "r");
  try {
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
  } finally {
    closeSync(file);
  }
}

/** Every whole record of a file, which may be missing. */
export function* readAll<T>(path: string): Generator<T> {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  for (const { records } of readLines<T>(path, 0, size)) yield* records;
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
