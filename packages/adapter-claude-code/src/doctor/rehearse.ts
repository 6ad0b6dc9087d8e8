import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { PLUGIN_ID } from "../facts.js";
import { QUIET } from "./claude.js";
import { copyInstallation, writeJson } from "./installation.js";
import { type Layer, readLayers, section, userSettingsPath, variable } from "./settings.js";

const KEY = "made-up";
export const SAFE_MODE = "CLAUDE_CODE_SAFE_MODE";

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".claude");
  const layers = readLayers(target);
  const paths: Partial<Record<Layer["scope"], string>> = {
    user: userSettingsPath(home),
    project: join(stage.cwd, ".claude", "settings.json"),
    local: join(stage.cwd, ".claude", "settings.local.json"),
  };
  // Managed settings belong to the machine, and apply to the copy as they are.
  if (copy === "gated") {
    copyInstallation(target.home, home);
    for (const { scope, settings } of layers) {
      const enabledPlugins = { [PLUGIN_ID]: section(settings, "enabledPlugins")[PLUGIN_ID] };
      if (paths[scope])
        writeJson(paths[scope], { enabledPlugins, disableAllHooks: settings.disableAllHooks });
    }
  }
  writeJson(join(home, ".claude.json"), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY], rejected: [] },
    projects: { [stage.cwd]: { hasTrustDialogAccepted: true } },
  });

  // Auto mode's classifier would stop a delegation by itself, which looks like a gate that works.
  const pinned = ["--permission-mode", "default"];
  return {
    home,
    env: {
      ...QUIET,
      CLAUDE_CONFIG_DIR: home,
      ANTHROPIC_BASE_URL: stage.modelUrl,
      ANTHROPIC_API_KEY: KEY,
      [SAFE_MODE]: copy === "gated" ? variable(target, layers, SAFE_MODE)?.value : undefined,
    },
    headless: (prompt) => ["-p", prompt, ...pinned],
    interactive: pinned,
    delegate: (goals) => goals.map((goal) => ({ name: "Agent", input: { description: goal, prompt: goal } })),
  };
}
