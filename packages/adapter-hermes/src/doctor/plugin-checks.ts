// Is the plugin there, and does Hermes load and obey it?
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Check, Target } from "@gate/core";
import { detect, type Finding, inRange } from "@gate/detect";
import { fail, opens, pass, readTree, warn } from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { type Config, openConfig } from "../config.js";
import { APPROVE, isOn, PLUGIN } from "../facts.js";
import { rootOf } from "../profiles.js";
import { hermesCommand, installCommand } from "./commands.js";
import { isClone, pluginFolder, releaseIn, versionIn } from "./plugin-folder.js";
import type { Probe } from "./probe.js";
import { switchSource } from "./rehearse.js";

// The core's own time-out of 10 s, and a margin.
const SHORTEST_HOOK_TIMEOUT = 15;

export async function installChecks(target: Target, config: Config): Promise<Check[]> {
  const install = installCommand(target);
  const folder = pluginFolder(target.home);
  if (!existsSync(join(folder, "plugin.yaml")))
    return [opens("plugin-installed", "gate is not installed", install)];
  if (!releaseIn(folder))
    return [opens("plugin-installed", `${folder} holds another plugin, not gate`, install)];

  const safeMode = await switchSource(target, "HERMES_SAFE_MODE");
  const obstacle = enablingObstacle(config);
  return [
    pass("plugin-installed", `installed in ${folder}`),
    currency(target, folder),
    obstacle ? opens("plugin-enabled", obstacle, install) : pass("plugin-enabled", "the plugin is enabled"),
    safeMode
      ? opens("safe-mode", "safe mode loads no plugins", `remove HERMES_SAFE_MODE from ${safeMode}`)
      : pass("safe-mode", "safe mode is off"),
    multiplexing(target),
    isolation(target, config),
    hookTimeout(target, config),
    otherHooks(target, config),
  ];
}

export function probeChecks(target: Target, probe: Probe, approve: Finding): Check[] {
  const install = installCommand(target);
  if (!probe.findings) {
    if (probe.loaded === "no")
      return [opens("plugin-loaded", "Hermes lists the plugin but fails to load it", install)];
    return [fail("plugin-loaded", `Hermes did not start: ${probe.output}`, hermesCommand(target, "doctor"))];
  }
  const { block, coreFault } = probe.findings;
  // The plugin trusts a known version, so a build that belies its version would run the call unasked.
  const belied = approve.supported === "no" && detect(APPROVE, target).supported === "yes";
  return [
    pass("plugin-loaded", "Hermes loaded the plugin"),
    coreFault
      ? fail("core-reachable", `every delegation is blocked, because ${coreFault}`, install)
      : pass("core-reachable", "Node runs the core"),
    block
      ? pass("block-honoured", "Hermes honours a block")
      : opens("block-honoured", "Hermes ignores a plugin's block", "hermes update"),
    approve.supported === "yes"
      ? pass("approve-honoured", approve.cause)
      : belied
        ? opens("approve-honoured", approve.cause, "hermes update")
        : warn("approve-honoured", `${approve.cause}, so approve mode acts as block`, "hermes update"),
  ];
}

function currency(target: Target, folder: string): Check {
  const [installed, built] = [folder, BUILT_PLUGIN].map(versionIn);
  if (installed === built && (isClone(folder) || releaseIn(folder) === releaseIn(BUILT_PLUGIN)))
    return pass("plugin-current", "the installed plugin is this version's");
  return warn(
    "plugin-current",
    `the installed plugin is from another version of gate: ${installed}, not this build of ${built}`,
    isClone(folder) ? hermesCommand(target, `plugins update ${PLUGIN}`) : installCommand(target),
  );
}

function enablingObstacle(config: Config): string | undefined {
  if (config.list("plugins.disabled").includes(PLUGIN)) return "the plugin is listed under plugins.disabled";
  return config.list("plugins.enabled").includes(PLUGIN) ? undefined : "the plugin is not enabled";
}

function multiplexing({ home, version }: Target): Check {
  const root = rootOf(home);
  const covered = pass("shared-gateway", "no shared gateway serves this profile without gate");
  if (root === home || inRange(version, ">=0.20.1") === "yes") return covered;
  const fix = installCommand({ name: "default" });
  let config: Config;
  try {
    config = openConfig(root);
  } catch {
    return {
      id: "shared-gateway",
      status: "unverified",
      message: "the default profile's config does not parse",
      fix: `mend ${join(root, "config.yaml")}`,
    };
  }
  const shared = isOn(config.get("multiplex_profiles") ?? config.get("gateway.multiplex_profiles"));
  if (!shared || (releaseIn(pluginFolder(root)) && !enablingObstacle(config))) return covered;
  return opens(
    "shared-gateway",
    "the shared gateway loads only the default profile's plugins, and gate is not one",
    fix,
  );
}

function isolation(target: Target, config: Config): Check {
  if (config.get("plugins.isolation") !== "host")
    return pass("plugin-isolation", "plugins run inside Hermes");
  const fix = hermesCommand(target, "config set plugins.isolation in_process");
  return warn(
    "plugin-isolation",
    "in a process of its own, gate cannot see who is there, and never asks",
    fix,
  );
}

function hookTimeout(target: Target, config: Config): Check {
  const seconds = Number(config.get("plugins.hook_callback_timeout"));
  if (!(seconds > 0 && seconds < SHORTEST_HOOK_TIMEOUT))
    return pass("hook-timeout", "hooks have time enough");
  const fix = hermesCommand(target, "config set plugins.hook_callback_timeout 30");
  return warn("hook-timeout", `a decision slower than ${seconds} s would block every tool for a minute`, fix);
}

function otherHooks({ home }: Target, config: Config): Check {
  const folder = join(home, "plugins");
  const mayAsk = (name: string) =>
    [...readTree(join(folder, name), (file) => file.endsWith(".py")).values()].some(
      (source) => source.includes("pre_tool_call") && /["']approve["']/.test(source.toString()),
    );
  const others = readdirSync(folder).filter(
    (name) => name !== PLUGIN && config.list("plugins.enabled").includes(name) && mayAsk(name),
  );
  if (others.length === 0) return pass("other-hooks", "no other plugin asks about tool calls");
  return warn(
    "other-hooks",
    `${others.join(", ")} can ask about tool calls too, and Hermes would show that question instead of gate's`,
    "make sure that it does not ask about delegate_task, or disable it",
  );
}
