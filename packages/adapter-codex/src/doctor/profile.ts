// Where a profile keeps gate, and what its config says.
import { existsSync, readdirSync } from "node:fs";
import { join, win32 } from "node:path";
import type { Profile } from "@gate/core";
import { quoteArgument, readConfig, valueAt } from "@gate/node/setup";
import { parse, TomlError } from "smol-toml";

export const MARKETPLACE = "delegation-gate";
export const PLUGIN = `gate@${MARKETPLACE}`;
const SOURCE_FOLDER = "gate-marketplace";

export type Settings = Record<string, unknown>;

/** The settings that limit children. */
export const KEYS = {
  threads: ["agents", "max_concurrent_threads_per_session"],
  oldThreads: ["agents", "max_threads"],
  newerThreads: ["features", "multi_agent_v2", "max_concurrent_threads_per_session"],
  depth: ["agents", "max_depth"],
  effort: ["agents", "default_subagent_reasoning_effort"],
};

export const configPath = (home: string) => join(home, "config.toml");
/** The marketplace that gate-doctor writes, and that Codex installs from. */
export const sourceFolder = (home: string) => join(home, SOURCE_FOLDER);
/** Codex's own copies of the plugin, by version. */
export const cacheFolder = (home: string) => join(home, "plugins", "cache", MARKETPLACE, "gate");

export function cachedCopies(home: string): string[] {
  const folder = cacheFolder(home);
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

export function parseToml(text: string): Settings {
  return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
}

/** A missing file is empty. */
export function readToml(path: string): Settings {
  try {
    return parseToml(readConfig(path) ?? "");
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold credentials.
    throw new Error(`${path}:${error.line}: ${error.message.split("\n")[0]}`);
  }
}

export function tableAt(settings: Settings, ...path: string[]): Settings {
  const table = valueAt(settings, path);
  return typeof table === "object" && table !== null ? (table as Settings) : {};
}

/** The records of trust in gate's hooks, by their keys. */
export function trustRecords(config: Settings): Settings {
  const records = Object.entries(tableAt(config, "hooks", "state"));
  return Object.fromEntries(records.filter(([key]) => key.startsWith(`${PLUGIN}:`)));
}

/** Where the user installed the plugin from, if they did so with Codex's own command. */
export function foreignSource(home: string, config: Settings): string | undefined {
  const { source } = tableAt(config, "marketplaces", MARKETPLACE);
  if (typeof source !== "string" || cachedCopies(home).length === 0) return undefined;
  // The folder's name is enough, so that a home that was moved or copied is still gate-doctor's.
  // The rule for Windows takes either separator.
  return win32.basename(source) === SOURCE_FOLDER ? undefined : source;
}

export function installCommand({ name, home }: Profile): string {
  return `gate-doctor install codex${name === "default" ? "" : ` -p ${quoteArgument(home)}`}`;
}
