import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { copyPlugin, switchesOf, writeConfig } from "./copy.js";
import { probe } from "./probe.js";
import { configPath, readToml, tableAt } from "./profile.js";

export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".codex");
  const config = readToml(configPath(target.home));
  const switches = existsSync(configPath(target.home)) ? switchesOf((await probe(target)).settings) : {};
  // No `model`, since the default one has the newer tools, which a wrong matcher would miss.
  writeConfig(home, {
    model_provider: "scripted",
    model_providers: {
      scripted: {
        name: "scripted",
        base_url: `${stage.modelUrl}/namespaced`,
        wire_api: "responses",
        env_key: "SCRIPTED_KEY",
      },
    },
    projects: { [stage.cwd]: { trust_level: "trusted" } },
    features: { ...tableAt(switches, "features"), daemon_auto_start: false },
    agents: { ...tableAt(switches, "agents"), max_concurrent_threads_per_session: 16 },
    ...(copy === "gated" && { plugins: switches.plugins, ...copyPlugin(target.home, config, home) }),
  });

  const namespace = tableAt(switches, "features", "multi_agent_v2").tool_namespace ?? "collaboration";
  let tasks = 0;
  return {
    home,
    env: { CODEX_HOME: home, SCRIPTED_KEY: "sk-made-up" },
    headless: (prompt) => ["exec", "--skip-git-repo-check", prompt],
    interactive: ["--no-daemon"],
    delegate: (goals) =>
      goals.map((message) => ({
        name: `${namespace}.spawn_agent`,
        input: { task_name: `task_${++tasks}`, message, fork_turns: "none" },
      })),
  };
}
