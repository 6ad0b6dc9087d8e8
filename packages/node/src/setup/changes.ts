import { existsSync, readFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Change } from "@gate/core";
import { writeFile } from "atomically";
import { stateFolder } from "../ledger.js";
import { differingFiles } from "./hook-folder.js";

/** A user's file, exactly as saved, or undefined if there is none. Throws unless it is UTF-8. */
export function readConfig(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (text.includes("\0") || !bytes.equals(Buffer.from(text)))
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8`);
  return text;
}

/** Where gate keeps the earlier text of a user's file. */
export function backupPath(home: string, name: string): string {
  return join(stateFolder(home), "backup", basename(name));
}

/** Owner-only, since a config can hold credentials. */
export async function saveBackup(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, text, { mode: 0o600 });
}

/** The change that gives a user's file new text, or deletes it. It is no change if the file is so already. */
export function editFile(
  summary: string,
  path: string,
  after: string | undefined,
  { backup }: { backup?: string } = {},
): Change[] {
  const before = readConfig(path);
  if (before === after) return [];
  const apply = async () => {
    if (readConfig(path) !== before)
      throw new Error(`${path} changed after it was shown. Run the command again`);
    if (backup && before !== undefined) await saveBackup(backup, before);
    await (after === undefined ? rm(path) : writeFile(path, after));
  };
  return [{ summary, edit: { path, before: before ?? "", after: after ?? "" }, apply }];
}

/** The change that writes gate's own files below a folder: each one atomically, in the order given. */
export function writeFiles(summary: string, folder: string, files: Iterable<[string, Buffer]>): Change[] {
  const wanted = [...files];
  const names = differingFiles(wanted, folder);
  const differing = wanted.filter(([name]) => names.includes(name));
  if (differing.length === 0) return [];
  const apply = async () => {
    for (const [name, bytes] of differing) await writeFile(join(folder, name), bytes);
  };
  return [{ summary, apply }];
}

/** The change that removes a file or a folder. It is no change if there is none. */
export function removePath(summary: string, path: string): Change[] {
  return existsSync(path) ? [{ summary, apply: () => rm(path, { recursive: true, force: true }) }] : [];
}
