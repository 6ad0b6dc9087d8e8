// Is the plugin there, and does Codex run its hooks?
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Check, messageOf, type Stage, type Target } from "@gate/core";
import { fail, opens, pass, runProgram, valueAt, warn } from "@gate/node/setup";
import { blocksOnFailure } from "./plugin-files.js";
import { type Findings, type Hook, isTrusted } from "./probe.js";
import { cachedCopies, configPath, installCommand, PLUGIN, readToml, type Settings } from "./profile.js";
import { currentCheck, updateCommand, updatesCheck } from "./updates.js";

const OFF_SWITCHES = [
  ["features", "hooks"],
  ["features", "codex_hooks"],
  ["features", "plugins"],
  ["plugins", PLUGIN, "enabled"],
];

export async function pluginChecks(target: Target, config: Settings, stage: Stage): Promise<Check[]> {
  const folder = cachedCopies(target.home).at(-1) ?? "";
  // With no input a sound server starts and ends. The proof, where nobody is asked, would not miss it.
  const server = await runProgram("sh", ["./server.sh"], { env: stage.env, cwd: folder, timeout: 60_000 });
  return [
    pass("plugin-installed", `installed in ${folder}`),
    currentCheck(target, config),
    updatesCheck(target, config),
    server.status === 0
      ? pass("question-server", "Node runs the server that puts the question")
      : fail(
          "question-server",
          "the server that puts the question does not start, so nobody is asked",
          updateCommand(target, config),
        ),
  ];
}

export function hookChecks(target: Target, { hooks, settings, projectFileOf }: Findings): Check[] {
  const install = installCommand(target);
  const key = switchedOff(settings);
  if (key) {
    const project = projectFileOf(key);
    const isOurs = key.startsWith("plugins.") && !project;
    const fix = isOurs ? install : `remove ${key} = false from ${project ?? configPath(target.home)}`;
    return [opens("hooks-enabled", `this ${project ? "project" : "profile"} switches gate's hooks off`, fix)];
  }
  if (hooks.length === 0) {
    const fix = `${install}; an administrator's allow_managed_hooks_only has the same effect`;
    return [opens("hooks-enabled", "Codex loads none of gate's hooks", fix)];
  }
  return [pass("hooks-enabled", "Codex loads gate's hooks"), trustCheck(target, hooks)];
}

function trustCheck(target: Target, hooks: Hook[]): Check {
  const id = "hooks-trusted";
  if (hooks.every(isTrusted)) return pass(id, "Codex trusts gate's hooks");
  const install = installCommand(target);
  const hook = hooks.find((hook) => !isTrusted(hook) && hook.eventName !== "subagentStop");
  if (!hook) return warn(id, "Codex skips the hook that records tokens", install);
  if (!hook.enabled) return opens(id, "gate's hook is switched off", install);
  if (hook.trustStatus !== "modified")
    return opens(id, "Codex skips gate's hook, which is not trusted", install);
  const changed = "gate's hook has changed since it was trusted";
  return blocksOnFailure(target)
    ? fail(id, `${changed}, so Codex blocks every delegation`, install)
    : opens(id, `${changed}, so Codex skips it`, install);
}

/** `codex -p NAME` lays NAME.config.toml over the config. */
export function layerCheck({ home }: Target): Check {
  const id = "config-layers";
  for (const name of readdirSync(home).filter((name) => name.endsWith(".config.toml"))) {
    const path = join(home, name);
    try {
      const key = switchedOff(readToml(path));
      const message = `codex -p ${name.replace(".config.toml", "")} switches gate's hooks off`;
      if (key) return opens(id, message, `remove ${key} = false from ${path}`);
    } catch (error) {
      return warn(id, messageOf(error), "mend the file");
    }
  }
  return pass(id, "no layer for codex -p switches gate's hooks off");
}

function switchedOff(settings: Settings): string | undefined {
  return OFF_SWITCHES.find((path) => valueAt(settings, path) === false)?.join(".");
}
