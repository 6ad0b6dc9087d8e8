import { basename, join, posix, win32 } from "node:path";
import {
  type Env,
  type Layer,
  type MergedPolicy,
  MODE_VARIABLE,
  mergePolicy,
  type Place,
  type Policy,
  parseMode,
} from "@gate/core";
import { readEnvVariable } from "./env-file.js";
import { userHomeOf } from "./paths.js";
import { parseAfresh } from "./policy-cache.js";
import { readSettings } from "./settings-file.js";

const PROJECT_FILE = ".gate.yaml";
const LONGEST_FOLDER = 4096;

/** The effective policy, with its sources and warnings. */
export interface LoadedPolicy extends MergedPolicy {
  warnings: string[];
}

/** The effective policy for a place. Rejects, naming file, line and cause, if any source is faulty. */
export async function loadPolicy(
  { home, cwd, mode }: Place,
  env: Env = process.env,
  parse = parseAfresh,
): Promise<LoadedPolicy> {
  const layers: Layer[] = [];
  for (const source of policyPaths({ home, cwd }, env)) {
    const text = readSettings(source);
    if (text === undefined) continue;
    const settings = await parse(text, source);
    layers.push({ source, settings, onlyTightens: basename(source) === PROJECT_FILE });
  }

  const warnings: string[] = [];
  const modes = [
    [`${MODE_VARIABLE} in ${join(home, ".env")}`, await readEnvVariable(home, MODE_VARIABLE)],
    [`${MODE_VARIABLE} in the environment`, mode],
  ] as const;
  for (const [source, text] of modes) {
    if (!text?.trim()) continue;
    const parsed = parseMode(text);
    if (parsed.warning) warnings.push(`${source}: ${parsed.warning}`);
    layers.push({ source, settings: { mode: parsed.mode }, onlyTightens: true });
  }
  return { ...mergePolicy(layers), warnings };
}

/** One file's settings, or undefined if it is missing. Rejects on a fault. */
export async function readPolicyFile(
  path: string,
  parse = parseAfresh,
): Promise<Partial<Policy> | undefined> {
  const text = readSettings(path);
  return text === undefined ? undefined : parse(text, path);
}

/** Every file that can hold policy for a place, in the order in which they apply. */
export function policyPaths({ home, cwd }: Place, env: Env): string[] {
  return [userPolicyPath(env), profilePolicyPath(home), ...projectPolicyPaths(cwd)];
}

export function userPolicyPath(env: Env, platform = process.platform): string {
  const { isAbsolute, join } = pathsOf(platform);
  const { XDG_CONFIG_HOME: xdg } = env;
  return join(xdg && isAbsolute(xdg) ? xdg : join(userHomeOf(env, platform), ".config"), "gate", "gate.yaml");
}

/** The path of a profile's `gate.yaml`. */
export function profilePolicyPath(home: string): string {
  return join(home, "gate.yaml");
}

/** From the root of the file system down to `cwd`. */
export function projectPolicyPaths(cwd: string, platform = process.platform): string[] {
  if (cwd.length > LONGEST_FOLDER)
    throw new Error(`the working directory's path is longer than the limit of ${LONGEST_FOLDER} characters`);
  const { dirname, join, resolve } = pathsOf(platform);
  const folder = resolve(cwd);
  const above = dirname(folder) === folder ? [] : projectPolicyPaths(dirname(folder), platform);
  return [...above, join(folder, PROJECT_FILE)];
}

function pathsOf(platform: NodeJS.Platform) {
  return platform === "win32" ? win32 : posix;
}
