import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, type Target } from "@gate/core";
import { readConfig } from "@gate/node/setup";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { managedFolder } from "../host/place.js";

export type Settings = Record<string, unknown>;

export interface Layer {
  scope: "user" | "project" | "local" | "managed";
  path: string;
  /** Empty where the file is missing or has a fault, as it is to Claude Code. */
  settings: Settings;
  fault?: string;
}

export const userSettingsPath = (home: string) => join(home, "settings.json");

/** Every settings file that bears on a session in the target's folder. Later ones override earlier ones. */
export function readLayers({ home, cwd }: Pick<Target, "home" | "cwd">, managed = managedFolder()): Layer[] {
  const dropIns = join(managed, "managed-settings.d");
  const extras = existsSync(dropIns)
    ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name))
    : [];
  return [
    readLayer("user", userSettingsPath(home)),
    readLayer("project", join(cwd, ".claude", "settings.json")),
    readLayer("local", join(cwd, ".claude", "settings.local.json")),
    readLayer("managed", join(managed, "managed-settings.json")),
    ...extras.sort().map((name) => readLayer("managed", join(dropIns, name))),
  ];
}

export function readLayer(scope: Layer["scope"], path: string): Layer {
  try {
    return { scope, path, settings: parseSettings(readConfig(path) ?? "", path) };
  } catch (error) {
    return { scope, path, settings: {}, fault: messageOf(error) };
  }
}

/** For a command that would change the profile's settings. */
export function readUserLayer(home: string): Layer {
  const layer = readLayer("user", userSettingsPath(home));
  if (layer.fault) throw new Error(`${layer.fault}. Nothing was changed`);
  return layer;
}

/** The value in force, and the file that sets it. */
export function setting(layers: Layer[], key: string, entry?: string) {
  const valueIn = ({ settings }: Layer) =>
    entry === undefined ? settings[key] : section(settings, key)[entry];
  const layer = layers.findLast((each) => valueIn(each) !== undefined);
  return layer && { value: valueIn(layer), path: layer.path, scope: layer.scope };
}

/** An environment variable as Claude Code and its hooks see it. `path` is absent if it is the shell's. */
export function variable(
  { env }: Target,
  layers: Layer[],
  name: string,
): { value: string; path?: string } | undefined {
  const found = setting(layers, "env", name);
  if (found) return { value: String(found.value), path: found.path };
  return env[name] === undefined ? undefined : { value: env[name] };
}

export function section(settings: Settings, key: string): Settings {
  const value = settings[key];
  return isObject(value) ? value : {};
}

export function isObject(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Strict JSON, as Claude Code reads it. `JSON.parse` would quote the text near a fault, credentials and all. */
function parseSettings(saved: string, path: string): Settings {
  const text = saved.replace(/^\ufeff/, "");
  if (!text.trim()) return {};
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw new Error(`${path}:${line} is not valid JSON (${cause.toLowerCase()})`);
  }
  if (!isObject(value)) throw new Error(`${path} does not hold a JSON object`);
  return value;
}
