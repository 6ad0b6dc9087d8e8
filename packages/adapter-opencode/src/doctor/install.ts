import { existsSync, readdirSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { join } from "node:path";
import { type Change, messageOf, type Target } from "@gate/core";
import { backupPath, editFile, readConfig, removePath, writeFiles } from "@gate/node/setup";
import { pluginFiles } from "../assets.js";
import { terminalsFolder } from "../dialog/mailbox.js";
import { DIALOG_ENTRY, PLUGIN, pluginsFolder, SERVER_FILE } from "../facts.js";
import { isVersion2, readObject, specsIn, spellings } from "./config.js";
import { addToList, removeFromList } from "./json-list.js";
import { findRelease } from "./release.js";

// `opencode plugin` would need the network.
export async function install(target: Target): Promise<Change[]> {
  const folder = pluginsFolder(target.home);
  if (findRelease(target)) return [];
  return [
    ...writeFiles(`write the plugin to ${folder}`, folder, pluginFiles()),
    ...(isVersion2(target) ? [] : listDialog(target.home)),
  ];
}

export async function uninstall(target: Target): Promise<Change[]> {
  const release = findRelease(target);
  if (release) throw new Error(`OpenCode installed this gate itself. To remove it, ${release.remove}`);
  const { home } = target;
  const folder = pluginsFolder(home);
  const removals = [SERVER_FILE, PLUGIN].flatMap((name) =>
    removePath(`remove ${join(folder, name)}`, join(folder, name)),
  );
  const isEmptied =
    removals.length > 0 && readdirSync(folder, { withFileTypes: true }).length === removals.length;
  return [
    ...spellings(home, "tui").flatMap((path) => unlistDialog(home, path, "plugin")),
    // On its first start, OpenCode 2 copies the list of OpenCode 1.
    ...unlistDialog(home, join(home, "cli.json"), "plugins"),
    ...removals,
    // A link that a dotfile manager made is no folder, and stays.
    ...(isEmptied ? [{ summary: `remove ${folder}`, apply: () => rmdir(folder).catch(() => {}) }] : []),
    ...removePath("remove the dialog's mailbox", terminalsFolder(home)),
  ];
}

export function listsDialog(home: string, entry = DIALOG_ENTRY): boolean {
  return spellings(home, "tui").some((path) => specsIn(readObject(path)).includes(entry));
}

function listDialog(home: string): Change[] {
  const [json, jsonc] = spellings(home, "tui");
  const path = existsSync(jsonc) ? jsonc : json;
  if (listsDialog(home)) return [];
  try {
    const text = addToList(readConfig(path) ?? "", "plugin", DIALOG_ENTRY);
    return editFile("load gate's dialog", path, text, { backup: backupPath(home, path) });
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

function unlistDialog(home: string, path: string, key: string): Change[] {
  const text = readConfig(path);
  const backup = backupPath(home, path);
  const dropBackup = removePath(`remove the backup of ${path}`, backup);
  if (!text?.includes(DIALOG_ENTRY)) return dropBackup;
  readObject(path);
  const before = readConfig(backup);
  // No backup means that install made the file.
  const untouchedSince = text === addToList(before ?? "", key, DIALOG_ENTRY);
  const after = untouchedSince
    ? before
    : removeFromList(text, key, DIALOG_ENTRY, !(key in readObject(backup)));
  return [...editFile("stop loading gate's dialog", path, after), ...dropBackup];
}
