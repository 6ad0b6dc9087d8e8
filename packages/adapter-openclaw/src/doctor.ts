import { join } from "node:path";
import { MODE_VARIABLE, type Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { instructions, workspaceOf } from "./doctor/agents.js";
import { openConfig } from "./doctor/config.js";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { tune } from "./doctor/limits.js";
import { rehearse } from "./doctor/rehearse.js";
import { findProfiles } from "./profiles.js";
import { text } from "./values.js";

export const runtime: Runtime = {
  id: "openclaw",
  command: "openclaw",
  support: {
    name: "OpenClaw",
    tested: ["2026.9.6", "2026.3.24 (blocks)"],
    prompt: "once, always, deny",
    yolo: "still asks",
    routes: [
      "`sessions_spawn`, also by Tool Search and Code Mode",
      "`sessions_send`",
      "`automations`",
      "agents launched from the shell",
    ],
    gaps: [
      "subagents inside an external harness",
      "the `openclaw` setup tool",
      "commands typed with `process` or `terminal`",
      "agents that other plugins start",
    ],
  },
  restart: "the OpenClaw gateway",
  profiles: findProfiles,

  // The plugin runs in the gateway, where the project is the agent's workspace and the config sets variables.
  async place(target) {
    const { home, env } = target;
    const place = { home, cwd: join(home, "workspace"), mode: env[MODE_VARIABLE] };
    try {
      const config = openConfig(target);
      const { get } = config;
      return {
        home,
        cwd: workspaceOf(target, config),
        mode: text(place.mode) ?? text(get("env", MODE_VARIABLE) ?? get("env", "vars", MODE_VARIABLE)),
      };
    } catch {
      // The `config` check reports it.
      return place;
    }
  },

  async version(executable, stage) {
    const { stdout } = await runProgram(executable, ["--version"], stage);
    return parseVersion(stdout.match(/\d{4}\.\d+\.\S+/)?.[0]);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions,
};
