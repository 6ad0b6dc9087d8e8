import { basename, dirname, isAbsolute, join, resolve } from "node:path";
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
import { parseAfresh } from "./policy-cache.js";
import { readSettings } from "./settings-file.js";
import { userHomeOf } from "./user-home.js";

const PROJECT_FILE = ".gate.yaml";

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
    const settings = await readPolicyFile(source, parse);
    if (settings) layers.push({ source, settings, onlyTightens: basename(source) === PROJECT_FILE });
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

export function userPolicyPath(env: Env): string {
  const { XDG_CONFIG_HOME: xdg } = env;
  return join(xdg && isAbsolute(xdg) ? xdg : join(userHomeOf(env), ".config"), "gate", "gate.yaml");
}

export function profilePolicyPath(home: string): string {
  return join(home, "gate.yaml");
}

/** From the root of the file system down to `cwd`. */
export function projectPolicyPaths(cwd: string): string[] {
  const folder = resolve(cwd);
  const above = dirname(folder) === folder ? [] : projectPolicyPaths(dirname(folder));
  return [...above, join(folder, PROJECT_FILE)];
}
