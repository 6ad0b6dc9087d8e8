import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import {
  addToYamlList,
  backupPath,
  editFile,
  hookFiles,
  parseYamlConfig,
  readConfig,
  readTree,
  removeEmptyYamlKey,
  removeFromYamlList,
  removePath,
  valueAt,
  writeFiles,
} from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { openConfig } from "../config.js";
import { PLUGIN } from "../facts.js";
import { rootOf } from "../profiles.js";
import { isClone, pluginFolder, releaseIn } from "./plugin-folder.js";

const ENABLED = ["plugins", "enabled"];
const DISABLED = ["plugins", "disabled"];

// `hermes plugins enable` would rewrite the config and drop its comments, so the one line is spliced in.
export async function install({ home, name }: Target): Promise<Change[]> {
  if (rootOf(home) !== home && !existsSync(home)) throw new Error(`Hermes has no profile named ${name}`);
  const config = openConfig(home);
  return [
    ...(isClone(pluginFolder(home)) ? [] : writePlugin(home)),
    ...editFile("enable the plugin", config.path, config.edited(enable), {
      backup: backupPath(home, config.path),
    }),
  ];
}

export async function uninstall({ home }: Target): Promise<Change[]> {
  const folder = pluginFolder(home);
  const isOurs = existsSync(join(folder, "node-path")) || releaseIn(folder) !== undefined;
  if (!isOurs && existsSync(folder)) return [];

  const config = openConfig(home);
  const original = backupPath(home, PLUGIN);
  const originalFiles = readTree(original);
  const before = readConfig(backupPath(home, config.path));
  const after = config.edited((text) => {
    const restored = before !== undefined && text === enable(before) ? before : text;
    // The original plugin has the same name, so its entry stays.
    return originalFiles.size > 0 ? restored : disable(restored, before);
  });
  const wasMissing = before === undefined && after === "";
  return [
    ...(after === (config.text ?? "")
      ? []
      : editFile("take the plugin out of the config", config.path, wasMissing ? undefined : after)),
    ...(originalFiles.size > 0 ? [restore(folder, originalFiles)] : removePath(`remove ${folder}`, folder)),
    ...removePath("remove the backup of the original plugin", original),
    ...removePath("remove the backup of the config", backupPath(home, config.path)),
  ];
}

function writePlugin(home: string): Change[] {
  const folder = pluginFolder(home);
  const hasOriginal =
    existsSync(join(folder, "__init__.py")) && !existsSync(join(folder, "node-path")) && !releaseIn(folder);
  const backup = backupPath(home, PLUGIN);
  // The entry point goes in after the release that it imports, and the manifest, which Hermes looks for, last.
  const files = hookFiles(BUILT_PLUGIN, [
    `${releaseIn(BUILT_PLUGIN)}/__init__.py`,
    "__init__.py",
    "plugin.yaml",
  ]);
  return [
    ...(hasOriginal
      ? writeFiles(`replace the original ${PLUGIN} plugin, keeping it in ${backup}`, backup, readTree(folder))
      : []),
    ...writeFiles(`write the plugin to ${folder}`, folder, files),
    ...removeLeftovers(folder, [...files.keys()]),
  ];
}

function removeLeftovers(folder: string, files: string[]): Change[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const [outgoing, incoming] = [releaseIn(folder), releaseIn(BUILT_PLUGIN)];
  if (outgoing === incoming) return [];
  // A running Hermes goes on calling the outgoing release until it restarts.
  const leftovers = names.filter((name) => !files.includes(name) && name !== outgoing && name !== incoming);
  if (leftovers.length === 0) return [];
  const apply = async () => {
    for (const name of leftovers) await rm(join(folder, name), { recursive: true, force: true });
  };
  return [{ summary: `remove what the earlier plugin left in ${folder}`, apply }];
}

function restore(folder: string, files: Map<string, Buffer>): Change {
  const apply = async () => {
    for (const change of writeFiles("", folder, files)) await change.apply();
    const ours = readdirSync(folder).filter((name) => name === "node-path" || name.startsWith("release_"));
    for (const name of ours) await rm(join(folder, name), { recursive: true });
  };
  return { summary: `put the original ${PLUGIN} plugin back in ${folder}`, apply };
}

function enable(text: string): string {
  return addToYamlList(removeFromYamlList(text, DISABLED, PLUGIN), ENABLED, PLUGIN);
}

/** Also removes the keys that install had to add, where they are empty again. */
function disable(text: string, before: string | undefined): string {
  const without = removeFromYamlList(text, ENABLED, PLUGIN);
  if (without === text) return text;
  const added = [ENABLED, ["plugins"]].filter(
    (path) => valueAt(parseYamlConfig(before ?? ""), path) === undefined,
  );
  return added.reduce(removeEmptyYamlKey, without);
}
