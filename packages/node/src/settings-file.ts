import { readFileSync, statSync } from "node:fs";

const LARGEST = 1024 * 1024;
// Little-endian, or else big-endian. A line begins with a byte order mark, a comment or two Latin characters.
const UTF16_LINE =
  /((?=\xff\xfe|^\n\0|#\0|[^\0\n]\0[^\0]\0)(?:..)*?(?:(?:\n\0)+|.?$))|((?=\xfe\xff|\0#|\0[^\0]\0[^\0])(?:..)*?(?:(?:\0\n)+|.?$))/s;

/** The text of a policy or `.env` file, or undefined if there is none. */
export function readSettings(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // Reading a pipe would hang until the host gave up on the hook, and some hosts then let the call through.
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > LARGEST) throw new Error(`${path} is larger than the limit of 1 MB`);
  return decode(readFileSync(path))
    .replace(/[\0\ufeff\ufffd]/g, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
}

/** Line by line, since PowerShell's `>>` appends UTF-16 to a file in any encoding, which no library reads. */
function decode(bytes: Buffer): string {
  if (!bytes.includes(0)) return bytes.toString();
  const parts = bytes.toString("latin1").split(UTF16_LINE);
  return parts.reduce((text, part, index) => {
    if (!part) return text;
    const piece = Buffer.from(part, "latin1");
    if (index % 3 === 0) return text + piece.toString();
    const units = Buffer.concat([piece], piece.length + (piece.length % 2));
    // `>>` does not end the line that it finds unfinished.
    const gap = parts[index - (index % 3)]?.match(/[^\n\r]$/) ? "\n" : "";
    return text + gap + (index % 3 === 1 ? units : units.swap16()).toString("utf16le");
  }, "");
}
