// The little that gate reads of OpenCode's settings.
import { dirname, join, resolve } from "node:path";
import type { Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { projectPolicyPaths } from "@gate/node";
import { readJsonc } from "@gate/node/setup";
import { parse } from "jsonc-parser";
import { PLUGIN } from "../facts.js";
import { usualHome } from "../profiles.js";

export type Settings = Record<string, unknown>;
export type Source = [name: string, settings: Settings];

export function isVersion2({ version }: Pick<Target, "version">): boolean {
  return inRange(version?.split("-")[0], ">=2.0.0") === "yes";
}

/** A missing or blank file is empty. Throws, naming the file, unless it holds an object. */
export function readObject(path: string): Settings {
  const value = readJsonc(path);
  if (value === undefined) return {};
  if (!value || typeof value !== "object" || Array.isArray(value))
    throw new Error(`${path} does not hold an object`);
  return value as Settings;
}

export function spellings(folder: string, name: string): [string, string] {
  return [join(folder, `${name}.json`), join(folder, `${name}.jsonc`)];
}

/** Throws on anything but a number or nothing, since tune must know that what it writes is lower. */
export function limitOf(value: unknown, name: string): number | undefined {
  if (typeof value === "number" || value === undefined || value === null) return value ?? undefined;
  throw new Error(`${name} is not a number`);
}

export function isSet(value: string | undefined): boolean {
  return value === "1" || value?.toLowerCase() === "true";
}

/** The server's settings by source, in the order in which they apply. A missing file is empty. */
export function serverSettings(target: Target): Source[] {
  const { home, cwd, env } = target;
  const projects = projectFolders(target);
  // OpenCode 1 lays a named config folder over everything else.
  const first = isVersion2(target) ? home : usualHome(target);
  const paths = [
    ...(isVersion2(target) ? [] : [join(first, "config.json")]),
    ...spellings(first, "opencode"),
    ...(env.OPENCODE_CONFIG ? [resolve(cwd, env.OPENCODE_CONFIG)] : []),
    ...[
      ...projects,
      ...projects.map((folder) => join(folder, ".opencode")),
      ...(first === home ? [] : [home]),
    ].flatMap((folder) => spellings(folder, "opencode")),
  ];
  return [
    ...paths.map((path): Source => [path, readObject(path)]),
    ["OPENCODE_CONFIG_CONTENT", parse(env.OPENCODE_CONFIG_CONTENT ?? "") ?? {}],
  ];
}

export function projectFolders({ cwd, env }: Target): string[] {
  const isOff = isSet(env.OPENCODE_CONFIG_PROJECT_DISABLE ?? env.OPENCODE_DISABLE_PROJECT_CONFIG);
  return isOff ? [] : projectPolicyPaths(cwd).map(dirname);
}

/** The plugins that settings list, with or without options, under either line's key. */
export function specsIn({ plugin, plugins }: Settings): string[] {
  return [plugin, plugins]
    .flat()
    .map((entry) => (Array.isArray(entry) ? entry[0] : (Object(entry).package ?? entry)))
    .filter((spec) => typeof spec === "string");
}

/** The entry of an OpenCode 2 plugin list that switches gate off, if the last one to name it does. */
export function switchedOff(sources: Source[]): { source: string; entry: string } | undefined {
  const last = sources
    .flatMap(([source, settings]) => specsIn(settings).map((entry) => ({ source, entry })))
    .findLast(({ entry }) => [PLUGIN, "*", `-${PLUGIN}`, "-*"].includes(entry));
  return last?.entry.startsWith("-") ? last : undefined;
}
