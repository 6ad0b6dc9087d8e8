import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readConfig } from "@gate/node/setup";
import { PLUGIN } from "../facts.js";

export function pluginFolder(home: string): string {
  return join(home, "plugins", PLUGIN);
}

/** The release that a plugin folder's entry point imports, if that entry point is gate's. */
export function releaseIn(folder: string): string | undefined {
  const entry = join(folder, "__init__.py");
  return existsSync(entry)
    ? readFileSync(entry, "utf8").match(/^from \.(release_\w+) import/m)?.[1]
    : undefined;
}

export function versionIn(folder: string): string | undefined {
  return readConfig(join(folder, "plugin.yaml"))?.match(/^version: (\S+)/m)?.[1];
}

/** `hermes plugins install` made it, so it is for `hermes plugins update` to change. */
export function isClone(folder: string): boolean {
  return existsSync(join(folder, ".git")) && releaseIn(folder) !== undefined;
}
