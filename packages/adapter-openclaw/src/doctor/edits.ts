// Edits of a config that `$include` may spread over several files.
import { messageOf } from "@gate/core";
import type { Config, Source } from "./config.js";
import { setValue } from "./json5.js";

/** `apply` gets the path as it is within one file. */
export type Edit = [path: string[], apply: (text: string, path: string[], source: Source) => string];

/** Changes the key in each file that has it, and adds it to the innermost file that can hold it. */
export function assignment({ sources }: Config, keys: string[], value: unknown): Edit {
  const holders = sources.filter(({ under }) => leadsTo(under, keys));
  const [innermost] = holders.sort((a, b) => b.under.length - a.under.length);
  return [
    keys,
    (text, path, source) => setValue(text, path, value, source.path === (innermost ?? source).path),
  ];
}

export function edited(source: Source, edits: Edit[]): string {
  const { path, text, under } = source;
  try {
    return edits
      .filter(([keys]) => leadsTo(under, keys))
      .reduce((result, [keys, apply]) => apply(result, keys.slice(under.length), source), text);
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

function leadsTo(prefix: string[], path: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}
