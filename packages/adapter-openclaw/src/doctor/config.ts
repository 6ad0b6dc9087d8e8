import { dirname, resolve } from "node:path";
import type { Target } from "@gate/core";
import { readConfig } from "@gate/node/setup";
import merge from "deepmerge";
import { PLUGIN } from "../facts.js";
import { configPath } from "../profiles.js";
import { at, isFields, text } from "../values.js";
import { parseJson5 } from "./json5.js";

/** One file of a config. `$include` puts its content at the keys `under`. */
export interface Source {
  path: string;
  text: string;
  under: string[];
}

export interface Config {
  path: string;
  /** A missing config has one, which holds `NO_CONFIG`. */
  sources: Source[];
  get(...path: string[]): unknown;
  /** A list of ids, as OpenClaw compares them. */
  list(...path: string[]): string[];
}

export const NO_CONFIG = "{}\n";
const DEEPEST_INCLUDE = 10;

/** A missing config is empty. Throws, naming file and line, on one that does not parse. */
export function openConfig(target: Target): Config {
  const path = configPath(target);
  const sources: Source[] = [];
  const settings = readConfig(path) === undefined ? {} : load(path, [], sources, 0);
  if (sources.length === 0) sources.push({ path, text: NO_CONFIG, under: [] });
  if (!isFields(settings)) throw new Error(`${path} does not hold an object`);
  const get = (...keys: string[]) => at(settings, ...keys);
  return { path, sources, get, list: (...keys) => [get(...keys)].flat().flatMap((item) => idOf(item) ?? []) };
}

export function isOurs(item: unknown): boolean {
  return idOf(item) === PLUGIN;
}

function idOf(item: unknown): string | undefined {
  return text(item)?.toLowerCase();
}

function load(path: string, under: string[], sources: Source[], depth: number): unknown {
  if (depth > DEEPEST_INCLUDE) throw new Error(`${path} includes itself, or is included too deeply`);
  const content = readConfig(path);
  if (content === undefined) throw new Error(`the config includes ${path}, which does not exist`);
  sources.push({ path, text: content, under });

  const expand = (value: unknown, keys: string[]): unknown => {
    if (!isFields(value)) return value;
    const { $include = [], ...rest } = value;
    const included = [$include]
      .flat()
      .map((name) => load(resolve(dirname(path), String(name)), keys, sources, depth + 1));
    const own = Object.entries(rest).map(([key, inner]) => [key, expand(inner, [...keys, key])]);
    if (included.length === 1 && own.length === 0) return included[0];
    return merge.all([...included.filter(isFields), Object.fromEntries(own)]);
  };
  return expand(parseFile(path, content), under);
}

function parseFile(path: string, content: string): unknown {
  try {
    return parseJson5(content);
  } catch (error) {
    // The parser's own message quotes the text, which may be a credential.
    const { line, column } = Object(error);
    throw new Error(line ? `${path}:${line}:${column} is not valid JSON5` : `${path} is nested too deeply`);
  }
}
