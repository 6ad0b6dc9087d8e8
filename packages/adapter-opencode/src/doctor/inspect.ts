import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Check, type Inspection, MODE_VARIABLE, messageOf, parseMode, type Target } from "@gate/core";
import { differingFiles, fail, opens, pass, quoteArgument, warn } from "@gate/node/setup";
import { pluginFiles, releasedFiles } from "../assets.js";
import { DIALOG_FILE, PLUGIN, pluginsFolder, SERVER_FILE } from "../facts.js";
import { isSet, isVersion2, readObject, serverSettings, spellings, switchedOff } from "./config.js";
import { listsDialog } from "./install.js";
import { exposure } from "./limits.js";
import { findRelease, type Release } from "./release.js";

// Both lines carry on in silence when a plugin fails to load. Only the proof can tell that it does load.
export async function inspect(target: Target): Promise<Inspection> {
  const checks: Check[] = [];
  try {
    const release = findRelease(target);
    const folder = release?.folder ?? pluginsFolder(target.home);
    if (release || existsSync(join(folder, SERVER_FILE))) {
      checks.push(pass("plugin-installed", `installed in ${folder}`), current(target, release));
      checks.push(
        enabled(target),
        dialog(target, release),
        ...(isVersion2(target) ? [modeVariable(target)] : []),
      );
    } else {
      checks.push(opens("plugin-installed", "gate is not installed", installCommand(target)));
    }
    checks.push(exposure(target));
  } catch (error) {
    checks.push(fail("config", messageOf(error), "mend the file"));
  }
  return { checks };
}

function current(target: Target, release?: Release): Check {
  const differing = release
    ? differingFiles(releasedFiles(), release.folder)
    : differingFiles(pluginFiles(), pluginsFolder(target.home));
  if (differing.length === 0) return pass("plugin-current", "the installed plugin is this version's");
  const fix = release ? `${release.update}, or update gate-doctor` : installCommand(target);
  return warn("plugin-current", "the installed plugin is damaged, or from another version", fix);
}

function enabled(target: Target): Check {
  const off = switchedOff(serverSettings(target));
  if (isVersion2(target) && off)
    return opens("plugin-enabled", "the plugin is switched off", `remove "${off.entry}" from ${off.source}`);
  if (!isVersion2(target) && isSet(target.env.OPENCODE_PURE))
    return opens("plugin-enabled", "pure mode loads no plugins", "unset OPENCODE_PURE");
  return pass("plugin-enabled", "the plugin is enabled");
}

function dialog(target: Target, release?: Release): Check {
  const fix =
    release || existsSync(join(pluginsFolder(target.home), DIALOG_FILE))
      ? dialogFix(target, release)
      : installCommand(target);
  return fix
    ? fail("dialog-enabled", "the terminal UI does not load gate's dialog, so nobody can be asked", fix)
    : pass("dialog-enabled", "the terminal UI is set to load gate's dialog");
}

function dialogFix(target: Target, release?: Release): string | undefined {
  const { home, env, userHome } = target;
  if (isVersion2(target)) {
    const path = join(home, "cli.json");
    const off = switchedOff([[path, readObject(path)]]);
    return off && `remove "${off.entry}" from ${path}`;
  }
  if (!listsDialog(home, release?.spec))
    return release ? `opencode plugin -g -f ${quoteArgument(release.spec)}` : installCommand(target);
  // The plugin manager of the terminal UI keeps its switches in the state folder, and they win.
  const state = join(env.XDG_STATE_HOME || join(userHome, ".local", "state"), "opencode", "kv.json");
  const last = [...spellings(home, "tui"), state]
    .map((path) => ({ path, on: Object(readObject(path).plugin_enabled)[PLUGIN] }))
    .findLast(({ on }) => typeof on === "boolean");
  return last?.on === false ? `remove "${PLUGIN}" from plugin_enabled in ${last.path}` : undefined;
}

function modeVariable({ env, home }: Target): Check {
  if (parseMode(env[MODE_VARIABLE]).mode !== "block")
    return pass("mode-variable", "the mode does not depend on this shell");
  return warn(
    "mode-variable",
    `${MODE_VARIABLE} does not reach a background service that is already running, except from the terminal UI`,
    `put "mode: block" in ${join(home, "gate.yaml")}, or give opencode run --standalone`,
  );
}

function installCommand({ name }: Target): string {
  return `gate-doctor install opencode -p ${quoteArgument(name)}`;
}
