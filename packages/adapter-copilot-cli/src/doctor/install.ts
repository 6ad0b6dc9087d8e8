import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { hookFiles, readJsonc, removePath, valueAt, writeFiles } from "@gate/node/setup";
import * as v from "valibot";
import { BUILT_PLUGIN } from "../assets.js";
import { NAME, OWN_HOOKS } from "../hooks.js";

export const HOOK_FILE = `${NAME}.json`;

const configSchema = v.object({ installedPlugins: v.array(v.unknown()) });
const pluginSchema = v.object({
  name: v.literal(NAME),
  marketplace: v.string(),
  cache_path: v.string(),
  enabled: v.boolean(),
});

// `copilot plugin install` would rewrite settings.json and drop its comments. A hook file touches nothing else.
export async function install({ home }: Target): Promise<Change[]> {
  const hooks = join(home, "hooks");
  return writeFiles(`write the hook to ${join(hooks, HOOK_FILE)}`, hooks, ownFiles());
}

export async function uninstall({ home }: Target): Promise<Change[]> {
  return [HOOK_FILE, NAME]
    .map((name) => join(home, "hooks", name))
    .flatMap((path) => removePath(`remove ${path}`, path));
}

/** By their paths below `hooks`. The hook file comes last, once all that it runs is there. */
export function ownFiles(): Map<string, Buffer> {
  const programs = [...hookFiles(BUILT_PLUGIN, ["hook.cjs"])].filter(([name]) => !name.endsWith(".json"));
  return new Map([
    ...programs.map(([name, bytes]) => [join(NAME, name), bytes] as const),
    [join(NAME, "version"), Buffer.from(`${versionIn(BUILT_PLUGIN)}\n`)],
    [HOOK_FILE, Buffer.from(OWN_HOOKS)],
  ]);
}

export function versionIn(plugin: string): unknown {
  return valueAt(readJsonc(join(plugin, "plugin.json")), ["version"]);
}

export function hasOwnHook(home: string): boolean {
  return existsSync(join(home, "hooks", HOOK_FILE));
}

/** The gate as Copilot's own plugin command installed it, if it did. */
export function installedPlugin(home: string): v.InferOutput<typeof pluginSchema> | undefined {
  const config = readJsonc(join(home, "config.json"));
  return v.is(configSchema, config)
    ? config.installedPlugins.find((entry) => v.is(pluginSchema, entry))
    : undefined;
}
