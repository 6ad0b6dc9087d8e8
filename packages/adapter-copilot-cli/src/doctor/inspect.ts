import { join } from "node:path";
import type { Check, Inspection, Target } from "@gate/core";
import { type Capability, detect } from "@gate/detect";
import { differingFiles, opens, pass, quoteArgument, readTree, warn } from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { NAME } from "../hooks.js";
import { HOOK_FILE, hasOwnHook, installedPlugin, ownFiles, versionIn } from "./install.js";
import { hookSwitches, settingsFor } from "./settings.js";
import { exposure } from "./tune.js";

const HOOKS_HOLD: Capability = {
  host: "Copilot CLI",
  action: "run a hook inside subagents, and refuse the call when it fails",
  range: ">=1.0.70",
  remedy: "copilot update",
};

export async function inspect(target: Target): Promise<Inspection> {
  return { checks: [versionCheck(target), installedCheck(target), switchCheck(target), exposure(target)] };
}

function versionCheck({ version }: Target): Check {
  const { supported, cause, remedy } = detect(HOOKS_HOLD, { version });
  if (supported === "yes") return pass("version", cause);
  return (supported === "no" ? opens : warn)("version", cause, remedy);
}

function installedCheck(target: Target): Check {
  const id = "hook-installed";
  const { home } = target;
  const reinstall = `gate-doctor install copilot-cli -p ${quoteArgument(home)}`;
  const intact = (what: string, differing: string[]) => {
    if (differing.length === 0) return pass(id, `${what} is installed`);
    // Another program is for the proof to judge. Another hook file may miss a route that the proof never takes.
    const report = differing.some((name) => name === HOOK_FILE || name === "hooks.json") ? opens : warn;
    return report(id, `${what} differs from this gate's, in ${differing.join(", ")}`, reinstall);
  };

  if (hasOwnHook(home)) {
    const built = [...ownFiles()].filter(([name]) => !name.endsWith("node-path"));
    return intact("the hook", differingFiles(built, join(home, "hooks")));
  }
  const plugin = installedPlugin(home);
  if (!plugin) return opens(id, "the gate is not installed", reinstall);
  const key = plugin.marketplace ? `${NAME}@${plugin.marketplace}` : NAME;
  const setting = settingsFor(target, "enabledPlugins", key).at(-1);
  if (setting?.value === false) return opens(id, `${setting.path} disables the plugin`, reinstall);
  if (!plugin.enabled) return opens(id, "the plugin is disabled", `copilot plugin enable ${key}`);
  const [installed, own] = [versionIn(plugin.cache_path), versionIn(BUILT_PLUGIN)];
  if (installed !== undefined && installed !== own) {
    const fix = `update gate-doctor, or run: copilot plugin update ${key}`;
    return warn(id, `the plugin is ${installed}, and this gate-doctor's is ${own}`, fix);
  }
  return intact("the plugin", differingFiles(readTree(BUILT_PLUGIN), plugin.cache_path));
}

function switchCheck(target: Target): Check {
  const id = "hooks-enabled";
  const { profile, project } = hookSwitches(target);
  if (project) return opens(id, `${project} disables all hooks`, `remove disableAllHooks from ${project}`);
  // Against its own help, 1.0.102 still runs a hook file then, so the proof decides.
  if (profile) return warn(id, `${profile} may disable all hooks`, `remove disableAllHooks from ${profile}`);
  return pass(id, "no setting disables hooks");
}
