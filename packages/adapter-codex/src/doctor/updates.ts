// Is the plugin up to date, and can an update switch it off?
import { basename } from "node:path";
import type { Check, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { pass, readTree, warn } from "@gate/node/setup";
import { BUILT_PLUGIN, blocksOnFailure, builtVersion, isCached, pluginFiles } from "./plugin-files.js";
import {
  cachedCopies,
  foreignSource,
  installCommand,
  MARKETPLACE,
  type Settings,
  tableAt,
} from "./profile.js";

export function currentCheck(target: Target, config: Settings): Check {
  const id = "plugin-current";
  const isForeign = foreignSource(target.home, config) !== undefined;
  const files = isForeign ? readTree(BUILT_PLUGIN) : pluginFiles(target);
  files.delete("node-path");
  if (isCached(target.home, files)) return pass(id, "the installed plugin is this version's");
  const version = installedVersion(target);
  if (isForeign && inRange(version, `>${builtVersion()}`) === "yes")
    return pass(id, `Codex has installed gate ${version}, which is newer than this gate-doctor`);
  return warn(
    id,
    "the installed plugin is for another version of gate or Codex",
    updateCommand(target, config),
  );
}

export function updatesCheck(target: Target, config: Settings): Check {
  const id = "plugin-updates";
  return needsPin(target, config)
    ? warn(
        id,
        "Codex will fetch gate's next release by itself, and then skip its hooks",
        installCommand(target),
      )
    : pass(id, "no update that Codex makes by itself lets subagents through");
}

/** Codex updates a git marketplace whenever it starts, and that ends the trust in its hooks. */
export function needsPin(target: Target, config: Settings): boolean {
  const isGit = tableAt(config, "marketplaces", MARKETPLACE).source_type === "git";
  return isGit && !isPinned(config) && !blocksOnFailure(target);
}

export function installedVersion({ home }: Target): string {
  return basename(cachedCopies(home).at(-1) ?? "");
}

export function updateCommand(target: Target, config: Settings): string {
  if (!foreignSource(target.home, config)) return installCommand(target);
  const action = isPinned(config) ? "remove" : "upgrade";
  return `codex plugin marketplace ${action} ${MARKETPLACE} && ${installCommand(target)}`;
}

/** To a release's tag, or to a commit. */
function isPinned(config: Settings): boolean {
  return /^(v\d+\.\d+\.\d+|[\da-f]{40})/.test(String(tableAt(config, "marketplaces", MARKETPLACE).ref));
}
