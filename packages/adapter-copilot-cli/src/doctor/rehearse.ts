import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { copyTree } from "@gate/node/setup";
import { NAME } from "../hooks.js";
import { HOOK_FILE, hasOwnHook, installedPlugin } from "./install.js";
import { hookSwitches, settingsFor } from "./settings.js";

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".copilot");
  const write = (folder: string, name: string, value: object) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(value));
  };
  const installedPlugins = copy === "gated" ? copyGate(target.home, home) : [];
  write(home, "config.json", { trustedFolders: [stage.cwd], installedPlugins });
  if (copy === "gated") {
    const { profile, project } = hookSwitches(target);
    const disabledHooks = settingsFor(target, "disabledHooks").flatMap(({ value }) => value);
    write(home, "settings.json", { disabledHooks, disableAllHooks: profile ? true : undefined });
    if (project) write(join(stage.cwd, ".github", "copilot"), "settings.json", { disableAllHooks: true });
  }

  return {
    home,
    env: {
      COPILOT_HOME: home,
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "gpt-4.1",
      COPILOT_PROVIDER_BASE_URL: `${stage.modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: "made-up",
    },
    headless: (prompt) => ["-p", prompt],
    interactive: [],
    delegate: (goals) =>
      goals.map((prompt) => ({
        name: "task",
        input: { name: "helper", description: "A scripted task", agent_type: "general-purpose", prompt },
      })),
  };
}

/** Returns the plugins that the copy must list. */
function copyGate(from: string, to: string): object[] {
  if (hasOwnHook(from)) {
    mkdirSync(join(to, "hooks"), { recursive: true });
    copyTree(join(from, "hooks", NAME), join(to, "hooks", NAME));
    copyFileSync(join(from, "hooks", HOOK_FILE), join(to, "hooks", HOOK_FILE));
    return [];
  }
  const plugin = installedPlugin(from);
  if (!plugin) return [];
  const folder = join(to, "installed-plugins", "_direct", NAME);
  copyTree(plugin.cache_path, folder, [".git"]);
  const installed_at = new Date().toISOString();
  return [{ name: NAME, marketplace: "", enabled: plugin.enabled, cache_path: folder, installed_at }];
}
