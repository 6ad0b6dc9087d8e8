import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { copyTree } from "@gate/node/setup";
import { TOOL } from "../facts.js";
import { extensionFolder, isDisabled } from "./extension.js";
import { listedIn, settingsFor } from "./settings.js";

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".gemini");
  const setting = (key: string) => settingsFor(target, key).at(-1)?.value;
  const list = (key: string) => listedIn(target, key).map(({ item }) => item);
  const settings = {
    model: { name: "gemini-2.5-pro" },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    security: {
      auth: { selectedType: "gemini-api-key" },
      allowedExtensions: list("security.allowedExtensions"),
      blockGitExtensions: setting("security.blockGitExtensions"),
    },
    // Otherwise it downloads ripgrep.
    tools: { useRipgrep: false },
    experimental: { enableAgents: setting("experimental.enableAgents") },
    // A scripted child never hands in a result, so it would otherwise run to its usual limit.
    agents: { overrides: { generalist: { runConfig: { maxTurns: 1 } } } },
    hooksConfig: { enabled: setting("hooksConfig.enabled"), disabled: list("hooksConfig.disabled") },
  };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "settings.json"), JSON.stringify(settings, null, 2));
  writeFileSync(join(home, "trustedFolders.json"), JSON.stringify({ [stage.cwd]: "TRUST_FOLDER" }));
  if (copy === "gated" && !isDisabled(target))
    copyTree(extensionFolder(target.home), extensionFolder(home), [".git", ".env"]);

  return {
    home,
    env: {
      GEMINI_CLI_HOME: stage.userHome,
      GEMINI_CLI_NO_RELAUNCH: "true",
      // An administrator's settings may name MCP servers and hooks. What matters of them is copied above.
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, "no-system-settings.json"),
      GEMINI_API_KEY: "made-up",
      GOOGLE_GEMINI_BASE_URL: stage.modelUrl,
    },
    headless: (prompt) => ["-p", prompt],
    interactive: [],
    delegate: (goals) => goals.map((prompt) => ({ name: TOOL, input: { agent_name: "generalist", prompt } })),
  };
}
