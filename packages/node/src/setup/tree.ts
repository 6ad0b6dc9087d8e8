import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";

/** Every file below a folder, by its relative path. A missing folder is empty. */
export function readTree(folder: string, wanted = (_name: string) => true): Map<string, Buffer> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile() && wanted(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.sort().map((path) => [relative(folder, path), readFileSync(path)]));
}

/** Copies a folder if it exists. Links become files, so that nothing in the copy leads back to the original. */
export function copyTree(from: string, to: string, leaveOut: readonly string[] = []): void {
  if (!existsSync(from)) return;
  cpSync(from, to, {
    recursive: true,
    dereference: true,
    filter: (path) => !leaveOut.includes(basename(path)),
  });
}
