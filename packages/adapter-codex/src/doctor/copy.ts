// A copy of a profile is built from a list of what it needs, never by removing what it must not have.
import { mkdirSync, writeFileSync } from "node:fs";
import { copyTree, valueAt } from "@gate/node/setup";
import { stringify } from "smol-toml";
import {
  cacheFolder,
  configPath,
  MARKETPLACE,
  PLUGIN,
  type Settings,
  sourceFolder,
  tableAt,
  trustRecords,
} from "./profile.js";

/** The settings that decide whether gate loads, and which delegation tools there are. */
const SWITCHES = [
  ["features", "hooks"],
  ["features", "codex_hooks"],
  ["features", "plugins"],
  ["features", "multi_agent"],
  ["features", "multi_agent_v2"],
  ["agents", "enabled"],
  ["plugins", PLUGIN, "enabled"],
];

export function switchesOf(settings: Settings, more: string[][] = []): Settings {
  const picked: Settings = {};
  for (const path of [...SWITCHES, ...more]) {
    const value = valueAt(settings, path);
    if (value === undefined || value === null) continue;
    let table = picked;
    for (const key of path.slice(0, -1)) {
      table[key] ??= {};
      table = table[key] as Settings;
    }
    table[path.at(-1) as string] = value;
  }
  return picked;
}

/** Copies the installed plugin, and returns the settings that go with it. Its trust names no path. */
export function copyPlugin(from: string, config: Settings, to: string): Settings {
  copyTree(cacheFolder(from), cacheFolder(to));
  const isListed = MARKETPLACE in tableAt(config, "marketplaces");
  return {
    hooks: { state: trustRecords(config) },
    // Codex would fetch from the real source.
    marketplaces: isListed ? { [MARKETPLACE]: { source_type: "local", source: sourceFolder(to) } } : {},
  };
}

export function writeConfig(home: string, settings: Settings): void {
  mkdirSync(home, { recursive: true });
  const quiet = { check_for_update_on_startup: false, analytics: { enabled: false } };
  writeFileSync(configPath(home), stringify({ ...quiet, ...settings }));
}
