// A gate that `openclaw plugins install git:...` installed from a release repository.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Target } from "@gate/core";
import { readConfig } from "@gate/node/setup";
import { PLUGIN, pluginFolder } from "../facts.js";
import type { Config } from "./config.js";

/** The checkout, which OpenClaw loads in place of gate-doctor's copy. */
export function findRelease({ home }: Target, config: Config): string | undefined {
  const root = join(home, "git");
  // `plugins uninstall --keep-files` leaves a checkout that OpenClaw no longer loads.
  if (!existsSync(root) || config.get("plugins", "entries", PLUGIN, "enabled") !== true) return undefined;
  return readdirSync(root)
    .map((name) => join(root, name, "repo"))
    .find((folder) => readConfig(join(folder, "openclaw.plugin.json"))?.includes(`"${PLUGIN}"`));
}

export function loadedFolder(target: Target, config: Config): string {
  return findRelease(target, config) ?? pluginFolder(target.home);
}

export function pluginCommand({ name, home }: Target, verb: "update" | "uninstall"): string {
  const profile = name === "default" || name === home ? [] : ["--profile", name];
  return ["openclaw", ...profile, "plugins", verb, PLUGIN].join(" ");
}
