import { join, resolve } from "node:path";
import type { Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { rehearse } from "./doctor/rehearse.js";
import { instructions, tune } from "./doctor/tune.js";

export const runtime: Runtime = {
  id: "codex",
  command: "codex",
  support: {
    name: "Codex CLI",
    tested: ["0.177.4", "0.172.0"],
    prompt: "once, session, always, deny",
    yolo: "no prompt, up to the ceiling",
    routes: ["`spawn_agent`", "`followup_task`", "`send_input`", "`resume_agent`"],
    gaps: [
      "the hidden thread that names a terminal session, which runs no hooks",
      "agents that Codex starts itself, such as `/review`",
      "agents launched from the shell",
      "runs with `--disable hooks` or `--ignore-user-config`",
      "on 0.172.0, a plugin that Codex has updated, until its hooks are trusted again",
      "`unattended: allow` is not honoured under `--ephemeral`",
      "clients other than the terminal are blocked, not asked",
    ],
  },
  restart: "running Codex sessions and its daemon (codex app-server daemon restart)",

  profiles: ({ env, cwd, userHome }) => [
    { name: "default", home: resolve(cwd, env.CODEX_HOME || join(userHome, ".codex")) },
  ],

  async version(executable, stage) {
    const { stdout } = await runProgram(executable, ["--version"], stage);
    return parseVersion(stdout);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions,
};
