import { join } from "node:path";
import type { Target } from "@gate/core";
import { readJsonc, valueAt } from "@gate/node/setup";

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

export const SYSTEM_FOLDER = SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli";

/** Each file's value for a dotted key, where it has one. A later file overrides an earlier one. */
export function settingsFor({ home, cwd, env }: Target, key: string): { path: string; value: unknown }[] {
  return [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(SYSTEM_FOLDER, "system-defaults.json"),
    join(home, "settings.json"),
    join(cwd, ".gemini", "settings.json"),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json"),
  ]
    .map((path) => ({ path, value: valueAt(readJsonc(path), key.split(".")) }))
    .filter(({ value }) => value !== undefined);
}

/** Every text that any of the files lists under a key. */
export function listedIn(target: Target, key: string): { path: string; item: string }[] {
  return settingsFor(target, key).flatMap(({ path, value }) =>
    [value].flat().flatMap((item) => (typeof item === "string" ? [{ path, item }] : [])),
  );
}
