import { MODE_VARIABLE, type Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { readEnvVariable } from "@gate/node";
import { runProgram } from "@gate/node/setup";
import { always } from "./always.js";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { rehearse } from "./doctor/rehearse.js";
import { instructions, tune } from "./doctor/tune.js";
import { findProfiles } from "./profiles.js";

export const runtime: Runtime = {
  id: "hermes",
  command: "hermes",
  support: {
    name: "Hermes Agent",
    tested: ["0.19.0", "0.18.0 (blocks)"],
    prompt: "once, session, always, deny",
    yolo: "no prompt, up to the ceiling",
    routes: [
      "`delegate_task`",
      "`cronjob`",
      "`kanban_create`",
      "`kanban_unblock`",
      "agents launched from the shell",
    ],
    gaps: ["`/background`, `/goal` and `/moa`", "agents that other plugins start"],
  },
  restart: "running Hermes sessions and gateways",
  profiles: findProfiles,

  // Hermes loads the profile's `.env` over the shell's variables before any plugin can look.
  async place({ home, cwd, env }) {
    const shadowed = (await readEnvVariable(home, MODE_VARIABLE)) !== undefined;
    return { home, cwd, mode: shadowed ? undefined : env[MODE_VARIABLE] };
  },

  async version(executable, stage) {
    const { stdout } = await runProgram(executable, ["--version"], stage);
    return parseVersion(stdout.match(/Hermes Agent (\S+)/)?.[1]);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions,
  always,
};
