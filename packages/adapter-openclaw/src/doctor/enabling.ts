// The edits of a config by which OpenClaw comes to load the plugin, and their reverse.
import { messageOf } from "@gate/core";
import { PLUGIN } from "../facts.js";
import { type Config, isOurs, type Source } from "./config.js";
import { addToList, removeFromList, removeKey, switchOn } from "./json5.js";

type Edit = [path: string[], apply: (text: string, path: string[]) => string];

const ALLOW = ["plugins", "allow"];
const DENY = ["plugins", "deny"];
const ENABLED = ["plugins", "entries", PLUGIN, "enabled"];

const unlist: Edit[1] = (text, path) => removeFromList(text, path, isOurs);

export function enable(config: Config, source: Source): string {
  const holders = config.sources.filter(({ under }) => leadsTo(under, ENABLED));
  const [innermost] = holders.sort((a, b) => b.under.length - a.under.length);
  return edit(source, [
    [DENY, unlist],
    [ALLOW, (text, path) => addToList(text, path, PLUGIN, isOurs)],
    [ENABLED, (text, path) => switchOn(text, path, source.path === (innermost ?? source).path)],
  ]);
}

export function disable(config: Config, source: Source): string {
  // An empty list would let every plugin load.
  const isAlone = config.list(...ALLOW).every(isOurs);
  return edit(source, [
    [ALLOW, (text, path) => (isAlone ? text : unlist(text, path))],
    [ENABLED, removeKey],
  ]);
}

function edit({ path, text, under }: Source, edits: Edit[]): string {
  try {
    return edits
      .filter(([keys]) => leadsTo(under, keys))
      .reduce((edited, [keys, apply]) => apply(edited, keys.slice(under.length)), text);
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

function leadsTo(prefix: string[], path: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}
