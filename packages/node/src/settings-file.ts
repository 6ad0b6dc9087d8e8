import { readFileSync, statSync } from "node:fs";

const LARGEST = 1024 * 1024;

/** The text of a policy or `.env` file, or undefined if there is none. */
export function readSettings(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // Reading a pipe would hang until the host gave up on the hook, and some hosts then let the call through.
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > LARGEST) throw new Error(`${path} is larger than the limit of 1 MB`);
  // All that the gate reads is ASCII, which is what remains of PowerShell's UTF-16 without these.
  return readFileSync(path, "utf8")
    .replace(/[\0\ufeff\ufffd]/g, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
}
