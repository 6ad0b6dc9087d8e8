import { existsSync } from "node:fs";
import type { Check, Inspection, Stage, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { differingFiles, opens, pass, warn } from "@gate/node/setup";
import { LOADS_MODS, MARKETPLACE, PLUGIN_ID } from "../facts.js";
import { reinstall } from "./claude.js";
import { builtPlugin, installationIn } from "./installation.js";
import { probe } from "./probe.js";
import { type Layer, readLayers, setting } from "./settings.js";
import { settingsChecks } from "./settings-checks.js";
import { exposure } from "./tune.js";

const UPDATE = `update gate-doctor, or run: claude plugin marketplace update ${MARKETPLACE} && claude plugin update ${PLUGIN_ID}`;

export async function inspect(target: Target, stage: Stage): Promise<Inspection> {
  const layers = readLayers(target);
  const checks = [...(await pluginChecks(target, stage, layers)), ...settingsChecks(target, layers)];
  return { checks: [...checks, question(target), exposure(target, layers)] };
}

async function pluginChecks(target: Target, stage: Stage, layers: Layer[]): Promise<Check[]> {
  const user = layers.find(({ scope }) => scope === "user");
  const dropped = "so Claude Code ignores the file, and gate with it";
  if (user?.fault) return [opens("settings-valid", `${user.fault}, ${dropped}`, `mend ${user.path}`)];

  const { marketplace, plugin, isRelease } = installationIn(target.home);
  if (!user || !plugin || !marketplace || !existsSync(marketplace)) {
    return [opens("plugin-installed", "gate is not installed", reinstall(target))];
  }
  const { errors, invalidKey } = await probe(target, stage, user.settings);
  return [
    errors.length > 0
      ? opens("plugin-installed", `the plugin does not load: ${errors.join("; ")}`, reinstall(target))
      : pass("plugin-installed", `${PLUGIN_ID} is installed`),
    isRelease
      ? current([plugin.installPath], plugin.version === builtPlugin().version ? reinstall(target) : UPDATE)
      : current([marketplace, plugin.installPath], reinstall(target)),
    enabled(target, layers),
    invalidKey === undefined
      ? pass("settings-valid", `Claude Code accepts ${user.path}`)
      : opens(
          "settings-valid",
          `"${invalidKey}" in ${user.path} has an invalid value, ${dropped}`,
          `mend or remove "${invalidKey}" in ${user.path}`,
        ),
  ];
}

function current(folders: string[], fix: string): Check {
  const { files } = builtPlugin();
  return folders.every((folder) => differingFiles(files, folder).length === 0)
    ? pass("plugin-current", "the plugin is this gate-doctor's")
    : warn("plugin-current", "the plugin is from another release, or was edited", fix);
}

function enabled(target: Target, layers: Layer[]): Check {
  const id = "plugin-enabled";
  const entry = setting(layers, "enabledPlugins", PLUGIN_ID);
  if (entry?.value === true) return pass(id, "the plugin is enabled");
  if (!entry || entry.scope === "user") return opens(id, "the plugin is disabled", reinstall(target));
  const who = entry.scope === "managed" ? "this machine" : "this project";
  return opens(
    id,
    `${who} disables the plugin`,
    `remove "${PLUGIN_ID}" from enabledPlugins in ${entry.path}`,
  );
}

function question({ version }: Target): Check {
  if (inRange(version, LOADS_MODS) === "yes")
    return pass("question", "this release can put one question for a fan-out");
  return warn(
    "question",
    "this release asks about each call apart, with no session or always",
    "claude update",
  );
}
