// Is the plugin there, and will OpenClaw load it?
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Check, type Stage, shorten, type Target } from "@gate/core";
import { differingFiles, opens, pass, quoteArgument, readTree, runProgram, warn } from "@gate/node/setup";
import { PLUGIN, pluginFolder } from "../facts.js";
import { at } from "../values.js";
import type { Config } from "./config.js";
import { builtFiles, exposedPaths } from "./install.js";
import { parseJson5 } from "./json5.js";
import { findRelease, pluginCommand } from "./release.js";

// Starting OpenClaw takes many seconds, so that is left to the proof. This runs the plugin's own start-up.
const LOAD = `
try {
  const hooks = [];
  require(process.argv[1]).default.register({ runtime: {}, on: (name) => hooks.push(name), registerCommand() {} });
  console.log(hooks.includes("before_tool_call") ? "loaded" : "it adds no hook");
} catch (error) {
  console.log(String(error).split("\\n")[0]);
}`;

export async function pluginChecks(target: Target, stage: Stage, config: Config): Promise<Check[]> {
  const install = `gate-doctor install openclaw -p ${quoteArgument(target.name)}`;
  const release = findRelease(target, config);
  const folder = release ?? pluginFolder(target.home);
  const update = release ? pluginCommand(target, "update") : install;
  if (!existsSync(folder)) return [opens("plugin-installed", "gate is not installed", install)];

  const files = readTree(folder, (name) => name.endsWith(".json"));
  const fault = manifestFault(files) ?? (await codeFault(folder, stage));
  return [
    pass("plugin-installed", `installed in ${folder}`),
    differingFiles(builtFiles(), folder).length === 0
      ? pass("plugin-current", "the installed plugin is this version's")
      : warn("plugin-current", "the installed plugin differs from this version's", update),
    enabled(config, install),
    ownership(folder, install),
    fault
      ? opens("plugin-loaded", `the plugin fails to load: ${fault}`, update)
      : pass("plugin-loaded", "the plugin starts and adds its hook"),
  ];
}

function enabled(config: Config, install: string): Check {
  const id = "plugin-enabled";
  const allowed = config.list("plugins", "allow");
  if (config.get("plugins", "enabled") === false)
    return opens(id, "all plugins are disabled", `set plugins.enabled to true in ${config.path}`);
  if (config.list("plugins", "deny").includes(PLUGIN))
    return opens(id, "the plugin is listed under plugins.deny", install);
  // The gateway starts only the plugins that the config names.
  if ((config.get("plugins", "entries", PLUGIN, "enabled") ?? allowed.includes(PLUGIN)) !== true)
    return opens(id, "the plugin is not enabled", install);
  if (allowed.length > 0 && !allowed.includes(PLUGIN))
    return opens(id, "plugins.allow leaves the plugin out", install);
  return pass(id, "the plugin is enabled");
}

/** The proof's copy has a new owner, so this is checked on the real files. */
function ownership(folder: string, install: string): Check {
  const id = "plugin-ownership";
  const [exposed] = exposedPaths(folder);
  if (exposed) return opens(id, `OpenClaw skips the plugin, since anyone can write to ${exposed}`, install);
  const user = process.getuid?.();
  if (user === undefined || [0, user].includes(statSync(folder).uid))
    return pass(id, "only the plugin's owner can change it");
  const fix = `chown -R ${user} ${quoteArgument(folder)}`;
  return opens(id, "OpenClaw skips the plugin, since another user owns it", fix);
}

function manifestFault(files: Map<string, Buffer>): string | undefined {
  const holds = (name: string, test: (content: unknown) => boolean) => {
    try {
      return test(parseJson5(String(files.get(name)))) ? undefined : `${name} is not as gate wrote it`;
    } catch {
      return `${name} is missing or damaged`;
    }
  };
  return (
    holds(
      "openclaw.plugin.json",
      (it) => at(it, "id") === PLUGIN && at(it, "activation", "onStartup") === true,
    ) ?? holds("package.json", (it) => String(at(it, "openclaw", "extensions")) === "./index.cjs")
  );
}

async function codeFault(folder: string, stage: Stage): Promise<string | undefined> {
  const { stdout } = await runProgram(process.execPath, ["-e", LOAD, join(folder, "index.cjs")], stage);
  return stdout.trim() === "loaded" ? undefined : shorten(stdout, 200) || "it ends the process";
}
