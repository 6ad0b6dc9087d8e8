// Claude Code drops a whole settings file over one value that it does not accept, and says nothing under
// `-p`. Only Claude Code knows its schema, so it is asked whether the file still enables the plugin.
import { join } from "node:path";
import type { Stage, Target } from "@gate/core";
import * as v from "valibot";
import { PLUGIN_ID } from "../facts.js";
import { pluginCommand } from "./claude.js";
import { copyInstallation, writeJson } from "./installation.js";
import { isObject, type Settings, section, userSettingsPath } from "./settings.js";

const listSchema = v.array(
  v.object({ id: v.string(), enabled: v.boolean(), errors: v.optional(v.array(v.string()), []) }),
);

const MAY_BE_SECRET = /^(env|headers|options|command|args)$|(Helper|Refresh|Export)$/;

export async function probe(target: Target, stage: Stage, settings: Settings) {
  const home = join(stage.userHome, "probe");
  copyInstallation(target.home, home);
  const masked = mask(settings, false) as Settings;

  async function list(keys: string[]) {
    const chosen = Object.fromEntries(keys.map((key) => [key, masked[key]]));
    const enabledPlugins = { ...section(chosen, "enabledPlugins"), [PLUGIN_ID]: true };
    writeJson(userSettingsPath(home), { ...chosen, enabledPlugins });
    const printed = await pluginCommand({ ...target, ...stage, home }, ["list", "--json"]);
    return v.parse(listSchema, JSON.parse(printed)).find(({ id }) => id === PLUGIN_ID);
  }

  let keys = Object.keys(settings);
  const listed = await list(keys);
  if (listed?.enabled) return { errors: listed.errors };
  if (!(await list([]))?.enabled) return { errors: ["Claude Code does not list it as enabled"] };
  while (keys.length > 1) {
    const half = keys.splice(0, keys.length >> 1);
    if (!(await list(half))?.enabled) keys = half;
  }
  return { errors: [], invalidKey: keys[0] };
}

/** Free text that may hold a credential, or be run, becomes harmless. Its type stays. */
function mask(value: unknown, secret: boolean): unknown {
  if (typeof value === "string" && /^https?:\/\//.test(value)) return "https://127.0.0.1:9/";
  if (typeof value === "string") return secret && value ? "true" : value;
  if (Array.isArray(value)) return value.map((item) => mask(item, secret));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mask(item, secret || MAY_BE_SECRET.test(key))]),
  );
}
