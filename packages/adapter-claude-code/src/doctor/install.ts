import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { Change, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import {
  backupPath,
  editFile,
  hookFiles,
  quoteArgument,
  readConfig,
  removePath,
  saveBackup,
  writeFiles,
} from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { MARKETPLACE, PLUGIN_ID, SUPPORTED } from "../facts.js";
import { pluginCommand } from "./claude.js";
import { builtPlugin, cacheFolder, installationIn, marketplaceFolder } from "./installation.js";
import { readLayer, readUserLayer, type Settings, section, userSettingsPath } from "./settings.js";

const PLUGIN_KEYS = ["enabledPlugins", "extraKnownMarketplaces"];

export async function install(target: Target): Promise<Change[]> {
  const { home, version } = target;
  if (inRange(version, SUPPORTED) === "no")
    throw new Error(`gate needs Claude Code ${SUPPORTED}, not ${version}`);
  const { settings } = readUserLayer(home);
  const folder = marketplaceFolder(home);
  const built = builtPlugin();
  const files = hookFiles(BUILT_PLUGIN, ["hooks.json", "plugin.json", "marketplace.json"], "hooks");
  const { marketplace, plugin, isRelease } = installationIn(home);
  const isCurrent = plugin?.version === built.version;

  const commands = [
    !isRelease && marketplace !== folder && ["marketplace", "add", folder],
    !plugin && ["install", PLUGIN_ID],
    plugin && !isCurrent && !isRelease && ["update", PLUGIN_ID],
    plugin &&
      section(settings, "enabledPlugins")[PLUGIN_ID] !== true && ["enable", PLUGIN_ID, "--scope", "user"],
  ].filter((args) => Array.isArray(args));
  return [
    ...(isRelease ? [] : writeFiles(`write the plugin to ${folder}`, folder, files)),
    ...(isCurrent ? writeFiles(`mend its copy in ${plugin.installPath}`, plugin.installPath, files) : []),
    ...(marketplace || plugin ? [] : backUp(home)),
    ...commands.map((args) => run(target, args)),
  ];
}

export async function uninstall(target: Target): Promise<Change[]> {
  const { home } = target;
  const { marketplace, plugin } = installationIn(home);
  if (marketplace || plugin) readUserLayer(home);
  const commands = [
    ...(plugin ? [run(target, ["uninstall", PLUGIN_ID])] : []),
    ...(marketplace ? [run(target, ["marketplace", "remove", MARKETPLACE])] : []),
  ];
  return [
    ...commands,
    ...restore(home),
    ...removePath(`remove ${marketplaceFolder(home)}`, marketplaceFolder(home)),
    ...removePath(`remove ${cacheFolder(home)}`, cacheFolder(home)),
  ];
}

function run(target: Target, args: string[]): Change {
  const summary = `run: claude plugin ${args.map((arg) => quoteArgument(arg)).join(" ")}`;
  return { summary, apply: async () => void (await pluginCommand(target, args)) };
}

function backUp(home: string): Change[] {
  const [path, backup] = [userSettingsPath(home), backupPath(home, userSettingsPath(home))];
  const apply = () => saveBackup(backup, readConfig(path) ?? "");
  return [{ summary: `back up ${path}, which Claude Code will edit`, apply }];
}

/** Claude Code lays the file out anew and leaves empty keys. If that is all, the user's own bytes go back. */
function restore(home: string): Change[] {
  const [path, backup] = [userSettingsPath(home), backupPath(home, userSettingsPath(home))];
  if (!existsSync(backup)) return [];
  const meaning = ({ settings }: { settings: Settings }) => ({
    ...settings,
    ...Object.fromEntries(PLUGIN_KEYS.map((key) => [key, section(settings, key)])),
  });
  const apply = async () => {
    const now = readLayer("user", path);
    if (!now.fault && isDeepStrictEqual(meaning(now), meaning(readLayer("user", backup)))) {
      for (const change of editFile("", path, readConfig(backup) || undefined)) await change.apply();
    }
    await rm(backup);
  };
  return [{ summary: `restore the layout of ${path}, and remove its backup`, apply }];
}
