// A transcript can be huge, so it is searched from its end and never parsed.
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";

/** Codex gives none under `--ephemeral`. */
type Path = string | null | undefined;

const HEADER = 16 * 1024;
const CHUNK = 256 * 1024;
const OVERLAP = 1024;
const MOST_SEARCHED = 256 * 1024 * 1024;

// Anchored to the start of a record, where no text of the model can be.
const TURN_START =
  /\n\{[^{\n]{0,200}\{"type":"task_started","turn_attribution":\{[^{}\n]{0,400}"turn_trigger":"(user|exec)"/g;
const TOKEN_COUNT =
  /\n\{[^{\n]{0,200}\{"type":"token_count","info":\{"total_token_usage":\{[^{}\n]{0,400}"total_tokens":(\d+)[,}]/g;

/** The client that began the session. */
export function originatorOf(path: Path): string | undefined {
  return withFile(path, (file) => read(file, 0, HEADER).match(/"originator":"([^"]*)"/)?.[1]);
}

/** Who began the latest turn that a client began. A child's turn has the trigger of its parent's. */
export function triggerOf(path: Path): string | undefined {
  return withFile(path, (file) => latest(file, TURN_START));
}

/** What a thread has used in all its turns. That of a fork leaves out its parent's. */
export function tokensOf(path: Path): number | undefined {
  return Number(withFile(path, (file) => latest(file, TOKEN_COUNT))) || undefined;
}

function withFile(path: Path, search: (file: number) => string | undefined): string | undefined {
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const file = openSync(path, "r");
  try {
    return search(file);
  } finally {
    closeSync(file);
  }
}

function latest(file: number, pattern: RegExp): string | undefined {
  const { size } = fstatSync(file);
  for (let end = size; end > Math.max(0, size - MOST_SEARCHED); end -= CHUNK) {
    const start = Math.max(0, end - CHUNK);
    const match = [...read(file, start, end - start + OVERLAP).matchAll(pattern)].at(-1);
    if (match) return match[1];
  }
  return undefined;
}

function read(file: number, start: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString("latin1", 0, readSync(file, buffer, 0, length, start));
}
