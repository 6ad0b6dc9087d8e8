// Replaces or removes a file that other processes append to, with no lock. A rewrite passes through a
// workshop beside the file, and takes effect by one rename. A writer clears the workshop, which makes that
// rename fail. So every append is either read by the rewrite, or cancels it, or finds that it must be repeated.
import {
  existsSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

const MOST_TRIES = 5;

const workshopOf = (path: string) => `${path}.rewrite`;

/**
 * `revise` reads the file, and gives its new text: none to leave it, and an empty one to remove it.
 * Throws if a writer came in between, and the file is then as that writer left it.
 */
export function rewrite(path: string, revise: () => string | undefined): boolean {
  mkdirSync(workshopOf(path), { recursive: true, mode: 0o700 });
  try {
    const draft = join(mkdtempSync(join(workshopOf(path), "by-")), "draft");
    const text = revise();
    if (text === undefined) return false;
    if (text) writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (text) renameSync(draft, path);
    else renameSync(path, draft);
    return true;
  } finally {
    clearWorkshop(path);
  }
}

/** Whether what has just been written to an open file is sure to stay at its path. */
export function keepsWrite(path: string, file: number): boolean {
  clearWorkshop(path);
  return fstatSync(file).ino === statSync(path, { throwIfNoEntry: false })?.ino;
}

function clearWorkshop(path: string): void {
  for (let tries = 1; existsSync(workshopOf(path)); tries++) {
    try {
      rmSync(workshopOf(path), { recursive: true, force: true });
    } catch (error) {
      // A rewrite may add a file while the folder is being emptied.
      if (tries >= MOST_TRIES) throw error;
    }
  }
}
