import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Machine, Profile } from "@gate/core";
import { userHomeOf } from "@gate/node";
import { pluginsFolder } from "./facts.js";

/** OpenCode has no named profiles: only its config folder, and a variable that names another. */
export function findProfiles(machine: Machine): Profile[] {
  const { env, cwd } = machine;
  const usual = usualHome(machine);
  const named = env.OPENCODE_CONFIG_DIR ? resolve(cwd, env.OPENCODE_CONFIG_DIR) : usual;
  return [...(named === usual ? [] : [{ name: named, home: named }]), { name: "default", home: usual }];
}

export function usualHome({ env, cwd, userHome }: Machine): string {
  return resolve(cwd, env.XDG_CONFIG_HOME || join(userHome, ".config"), "opencode");
}

/** The profile that a running half of the plugin was installed in, as `file` of its `plugins` folder. */
export function homeOfPlugin(url: string, file: string): string {
  const own = realpathSync(fileURLToPath(url));
  // A dotfile manager may have linked the plugin, and then its real path leads away from the profile.
  const linked = findProfiles({
    env: process.env,
    cwd: process.cwd(),
    userHome: userHomeOf(process.env),
  }).find(({ home }) => {
    const path = join(pluginsFolder(home), file);
    return existsSync(path) && realpathSync(path) === own;
  });
  return linked?.home ?? dirname(own.slice(0, -file.length));
}
