import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { copyTree } from "@gate/node/setup";
import { PLUGIN, pluginsFolder, SERVER_FILE } from "../facts.js";
import { isVersion2, serverSettings, switchedOff } from "./config.js";
import { cacheOf, findRelease } from "./release.js";

export const OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  npm_config_offline: "true",
};

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".config", "opencode");
  const [gated, two] = [copy === "gated", isVersion2(target)];
  const off = gated && two && switchedOff(serverSettings(target));
  const release = gated ? findRelease(target) : undefined;
  const settings = {
    model: "scripted/model",
    enabled_providers: ["scripted"],
    provider: {
      scripted: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${stage.modelUrl}/v1`, apiKey: "made-up" },
        models: { model: {} },
      },
    },
    agent: { title: { disable: true } },
    ...(release && { plugin: [release.spec] }),
    ...(off && { plugins: [`-${PLUGIN}`] }),
  };

  mkdirSync(join(home, "node_modules"), { recursive: true });
  writeFileSync(join(home, "opencode.json"), JSON.stringify(settings));
  // OpenCode 1 fetches its plugin SDK before it loads any plugin, unless a lockfile lists it.
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  writeFileSync(join(home, "package-lock.json"), JSON.stringify(lock));
  for (const name of gated ? [SERVER_FILE, PLUGIN] : [])
    copyTree(join(pluginsFolder(target.home), name), join(pluginsFolder(home), name));
  if (release) copyTree(join(cacheOf(target), release.entry), join(cacheOf(stage), release.entry));

  // By default OpenCode 2 starts a background service, which would outlive the stage.
  const flags = two ? ["--standalone"] : [];
  return {
    home,
    env: { ...OFFLINE, OPENCODE_PURE: gated ? target.env.OPENCODE_PURE : undefined },
    headless: (prompt) => ["run", ...flags, "--title", "Rehearsal", prompt],
    interactive: flags,
    delegate: (goals) =>
      goals.map((prompt) => ({
        name: two ? "subagent" : "task",
        input: { description: "Subtask", prompt, [two ? "agent" : "subagent_type"]: "general" },
      })),
  };
}
