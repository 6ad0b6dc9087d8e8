import { existsSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Change, shorten, type Target } from "@gate/core";
import {
  backupPath,
  editFile,
  quoteArgument,
  readConfig,
  readTree,
  removePath,
  runProgram,
  saveBackup,
  writeFiles,
} from "@gate/node/setup";
import { BUILT_MARKETPLACE } from "../assets.js";
import { isCached, pluginFiles } from "./plugin-files.js";
import { isTrusted, offline, probe } from "./probe.js";
import {
  cachedCopies,
  cacheFolder,
  configPath,
  foreignSource,
  MARKETPLACE,
  PLUGIN,
  readToml,
  type Settings,
  sourceFolder,
  tableAt,
  trustRecords,
} from "./profile.js";
import { enable, forgetTrust, pin, trust } from "./trust.js";
import { installedVersion, needsPin } from "./updates.js";

export async function install(target: Target): Promise<Change[]> {
  const config = readToml(configPath(target.home));
  // A copy that the user installed with Codex's own command is theirs to update.
  const source = foreignSource(target.home, config);
  const installing = source ? [] : installPlugin(target, config);
  const plugin = tableAt(config, "plugins", PLUGIN);
  const enabling = installing.length === 0 && plugin.enabled !== true ? [enable(target)] : [];
  const hooks = installing.length > 0 ? [] : (await probe(target, { inProject: false })).hooks;
  const trusting = hooks.length > 0 && hooks.every(isTrusted) ? [] : [trust(target, source)];
  const pinning = source && needsPin(target, config) ? [pin(target, `v${installedVersion(target)}`)] : [];
  const changes = [...installing, ...enabling, ...pinning, ...trusting];
  return changes.length > 0 ? [...backUp(target, config), ...changes] : [];
}

export async function uninstall(target: Target): Promise<Change[]> {
  const { home } = target;
  const config = readToml(configPath(home));
  const backup = backupPath(home, configPath(home));
  const isInstalled = PLUGIN in tableAt(config, "plugins") || cachedCopies(home).length > 0;
  return [
    ...(isInstalled ? [codex(target, "plugin", "remove", PLUGIN)] : []),
    ...(MARKETPLACE in tableAt(config, "marketplaces")
      ? [codex(target, "plugin", "marketplace", "remove", MARKETPLACE)]
      : []),
    ...(Object.keys(trustRecords(config)).length > 0 ? [forgetTrust(target, config)] : []),
    ...(existsSync(backup) ? [restoreLayout(home, backup)] : []),
    ...removePath("remove the backup of the config", backup),
    ...removePath("remove Codex's folder for the plugin", dirname(cacheFolder(home))),
    ...removePath(`remove ${sourceFolder(home)}`, sourceFolder(home)),
  ];
}

function installPlugin(target: Target, config: Settings): Change[] {
  const folder = sourceFolder(target.home);
  const plugin = pluginFiles(target);
  const files = new Map(readTree(BUILT_MARKETPLACE));
  for (const [name, bytes] of plugin) files.set(join("plugin", name), bytes);
  const leftovers = [...readTree(folder).keys()].filter((name) => !files.has(name));
  const { source } = tableAt(config, "marketplaces", MARKETPLACE);
  const isListed =
    typeof source === "string" && existsSync(source) && existsSync(folder) && isSame(source, folder);

  const changes = [
    ...writeFiles(`write the plugin to ${folder}`, folder, files),
    ...leftovers.flatMap((name) =>
      removePath(`remove ${name}, which an older gate left`, join(folder, name)),
    ),
    ...(source && !isListed ? [codex(target, "plugin", "marketplace", "remove", MARKETPLACE)] : []),
    ...(isListed ? [] : [codex(target, "plugin", "marketplace", "add", folder)]),
  ];
  if (changes.length === 0 && isCached(target.home, plugin)) return [];
  return [...changes, codex(target, "plugin", "add", PLUGIN)];
}

const isSame = (one: string, other: string) => realpathSync(one) === realpathSync(other);

function codex({ executable, env, home }: Target, ...args: string[]): Change {
  const command = `codex ${args.map((arg) => quoteArgument(arg)).join(" ")}`;
  const apply = async () => {
    await mkdir(home, { recursive: true });
    const options = { env: offline({ ...env, CODEX_HOME: home }), cwd: home };
    const { status, stderr } = await runProgram(executable, args, options);
    if (status !== 0) throw new Error(`${command} failed: ${shorten(stderr, 300)}`);
  };
  return { summary: `run ${command}`, apply };
}

/** Only of a config that gate is not in yet. */
function backUp({ home }: Target, config: Settings): Change[] {
  if (MARKETPLACE in tableAt(config, "marketplaces")) return [];
  const backup = backupPath(home, configPath(home));
  const apply = () => saveBackup(backup, readConfig(configPath(home)) ?? "");
  return [{ summary: `back up the config to ${backup}`, apply }];
}

/** Codex's commands keep comments, but drop a BOM and carriage returns, and leave blank lines. */
function restoreLayout(home: string, backup: string): Change {
  const content = (text = "") =>
    text
      .replace(/^\ufeff/, "")
      .split(/[\r\n]+/)
      .filter((line) => line.trim())
      .join("\n");
  const apply = async () => {
    const before = readConfig(backup);
    if (content(before) !== content(readConfig(configPath(home)))) return;
    for (const edit of editFile("", configPath(home), before || undefined)) await edit.apply();
  };
  return { summary: "restore the config's bytes, if nothing else in it has changed", apply };
}
