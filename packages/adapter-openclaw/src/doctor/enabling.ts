// The edits of a config by which OpenClaw comes to load the plugin, and their reverse.
import { inRange } from "@gate/detect";
import { GUARDS_USAGE, PLUGIN, USAGE_ACCESS } from "../facts.js";
import { type Config, isOurs, type Source } from "./config.js";
import { assignment, type Edit, edited } from "./edits.js";
import { addToList, removeFromList, removeKey } from "./json5.js";

const ALLOW = ["plugins", "allow"];
const DENY = ["plugins", "deny"];
const ENABLED = ["plugins", "entries", PLUGIN, "enabled"];

const unlist = (text: string, path: string[]) => removeFromList(text, path, isOurs);
const withholdsUsage = (config: Config) => config.get(...USAGE_ACCESS) === false;

export function enable(config: Config, source: Source, version: string | undefined): string {
  // A key that a release does not know stops its gateway.
  const meters = inRange(version, GUARDS_USAGE) === "yes" && !withholdsUsage(config);
  return edited(source, [
    [DENY, unlist],
    [ALLOW, (text, path) => addToList(text, path, PLUGIN, isOurs)],
    assignment(config, ENABLED, true),
    ...(meters ? [assignment(config, USAGE_ACCESS, true)] : []),
  ]);
}

export function disable(config: Config, source: Source): string {
  const edits: Edit[] = [[ENABLED, removeKey]];
  if (!withholdsUsage(config)) edits.push([USAGE_ACCESS, removeKey]);
  // An empty list would let every plugin load.
  if (!config.list(...ALLOW).every(isOurs)) edits.push([ALLOW, unlist]);
  return edited(source, edits);
}
