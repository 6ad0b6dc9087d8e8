// `openclaw plugins install` would rewrite the config and drop its comments, so gate does its work instead.
import { existsSync, statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { backupPath, editFile, readConfig, readTree, removePath, writeFiles } from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { pluginFolder } from "../facts.js";
import { type Config, NO_CONFIG, openConfig, type Source } from "./config.js";
import { disable, enable } from "./enabling.js";
import { findRelease, pluginCommand } from "./release.js";

export async function install(target: Target): Promise<Change[]> {
  const config = openConfig(target);
  const folder = pluginFolder(target.home);
  const release = findRelease(target, config);
  const files =
    release && !existsSync(folder) ? [] : writeFiles(`write the plugin to ${folder}`, folder, builtFiles());
  const exposed = () => [folder, ...(release ? [release] : [])].flatMap(exposedPaths);
  // New files take their mode from the umask.
  const apply = async () => {
    for (const path of exposed()) await chmod(path, statSync(path).mode & 0o755);
  };
  return [
    ...files,
    ...(files.length + exposed().length > 0
      ? [{ summary: "make sure that only its owner can change it", apply }]
      : []),
    ...config.sources.flatMap((source) =>
      editFile("enable the plugin", source.path, enable(config, source, target.version), {
        backup: backupPath(target.home, source.path),
      }),
    ),
  ];
}

export async function uninstall(target: Target): Promise<Change[]> {
  const config = openConfig(target);
  const folder = pluginFolder(target.home);
  if (findRelease(target, config))
    throw new Error(
      `OpenClaw installed this gate itself. To remove it, run ${pluginCommand(target, "uninstall")}`,
    );
  return [
    ...config.sources.flatMap((source) => {
      const backup = backupPath(target.home, source.path);
      return [
        ...editFile(
          "take the plugin out of the config",
          source.path,
          restored(config, source, readConfig(backup), target.version),
        ),
        ...removePath(`remove ${backup}`, backup),
      ];
    }),
    ...removePath(`remove ${folder}`, folder),
  ];
}

/** A file that is untouched since the install goes back to what it was. No backup means no file. */
function restored(config: Config, source: Source, backup?: string, version?: string): string | undefined {
  if (!existsSync(source.path)) return undefined;
  const earlier = { ...source, text: backup || NO_CONFIG };
  if (enable(config, earlier, version) !== source.text) return disable(config, source);
  return backup ? disable(config, earlier) : undefined;
}

/** In order of name, so the code is in place before the manifests that point to it. */
export function builtFiles(): Map<string, Buffer> {
  const files = readTree(BUILT_PLUGIN);
  if (files.size === 0) throw new Error(`this copy of gate lacks its OpenClaw plugin, ${BUILT_PLUGIN}`);
  return files;
}

/** OpenClaw skips a plugin that anyone can write to. */
export function exposedPaths(folder: string): string[] {
  if (process.platform === "win32") return [];
  const paths = [folder, ...[...builtFiles().keys()].map((name) => join(folder, name))];
  return paths.filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o002);
}
