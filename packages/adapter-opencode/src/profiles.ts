import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Machine, Profile } from "@gate/core";
import { userHomeOf } from "@gate/node";
import { pluginsFolder } from "./facts.js";

/** OpenCode has no named profiles: only its config folder, and a variable that names another. */
export function findProfiles(machine: Machine): [Profile, ...Profile[]] {
  const { env, cwd } = machine;
  const usual = usualHome(machine);
  const named = env.OPENCODE_CONFIG_DIR ? resolve(cwd, env.OPENCODE_CONFIG_DIR) : usual;
  const standard = { name: "default", home: usual };
  return named === usual ? [standard] : [{ name: named, home: named }, standard];
}

export function usualHome({ env, cwd, userHome }: Machine): string {
  return resolve(cwd, env.XDG_CONFIG_HOME || join(userHome, ".config"), "opencode");
}

/** The profile of a running half of the plugin, which gate-doctor installs as `file` of a `plugins` folder. */
export function homeOfPlugin(url: string, file: string): string {
  const own = realpathSync(fileURLToPath(url));
  const profiles = findProfiles({ env: process.env, cwd: process.cwd(), userHome: userHomeOf(process.env) });
  // A dotfile manager may have linked the plugin, and then its real path leads away from the profile.
  const linked = profiles.find(({ home }) => {
    const path = join(pluginsFolder(home), file);
    return existsSync(path) && realpathSync(path) === own;
  });
  if (linked) return linked.home;
  const around = dirname(own.slice(0, -file.length));
  // The package that `opencode plugin` fetches lies in a cache, which belongs to no profile.
  return own === join(pluginsFolder(around), file) ? around : profiles[0].home;
}
