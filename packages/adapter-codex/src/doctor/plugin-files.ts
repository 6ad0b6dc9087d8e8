import { join } from "node:path";
import type { Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { differingFiles, hookFiles, readConfig, readJsonc, valueAt } from "@gate/node/setup";
import { BUILT_MARKETPLACE } from "../assets.js";
import { cachedCopies } from "./profile.js";

export const BUILT_PLUGIN = join(BUILT_MARKETPLACE, "plugin");
const HOOKS = join("hooks", "hooks.json");

const knowsOnFailure = (version: string | undefined) => inRange(version, ">=0.177.4") === "yes";

export function builtVersion(): string {
  return String(valueAt(readJsonc(join(BUILT_PLUGIN, ".codex-plugin", "plugin.json")), ["version"]));
}

export function pluginFiles({ version }: Target): Map<string, Buffer> {
  const files = hookFiles(BUILT_PLUGIN, []);
  // A Codex that ignores `onFailure` leaves it out of the trusted hash, so upgrading would untrust the hook.
  if (!knowsOnFailure(version)) {
    const withoutOnFailure = String(files.get(HOOKS)).replace(/^ *"onFailure".*\n/m, "");
    files.set(HOOKS, Buffer.from(withoutOnFailure));
  }
  return files;
}

/** Whether Codex's copy holds these files. */
export function isCached(home: string, files: Map<string, Buffer>): boolean {
  const copies = cachedCopies(home);
  return copies.length > 0 && copies.every((copy) => differingFiles(files, copy).length === 0);
}

/** Such a hook also blocks once it has been modified, where any other is skipped. */
export function blocksOnFailure({ home, version }: Target): boolean {
  const asksTo = (copy: string) => readConfig(join(copy, HOOKS))?.includes('"onFailure"');
  return knowsOnFailure(version) && cachedCopies(home).every(asksTo);
}
