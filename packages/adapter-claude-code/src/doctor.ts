import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { MODE_VARIABLE, type Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { QUIET } from "./doctor/claude.js";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { rehearse } from "./doctor/rehearse.js";
import { readLayers, variable } from "./doctor/settings.js";
import { tune } from "./doctor/tune.js";
import { profileHome } from "./host/place.js";

export const runtime: Runtime = {
  id: "claude-code",
  command: "claude",
  support: {
    name: "Claude Code",
    tested: ["2.1.358", "2.1.84 (yes or no, for each call)"],
    prompt: "once, session, always, deny",
    yolo: "still asks",
    routes: [
      "`Agent` and `Task`",
      "forks",
      "teammates",
      "`Workflow`",
      "forked skills",
      "`SendMessage`",
      "agents launched from the shell",
    ],
    gaps: ["shell launches without the mod", "`RemoteTrigger`", "waking an idle teammate"],
  },
  restart: "running Claude Code sessions",

  profiles({ env, cwd, userHome }) {
    const usual = profileHome({}, userHome);
    const homes = new Set([resolve(cwd, profileHome(env, userHome)), ...[usual].filter(existsSync)]);
    return [...homes].map((home) => ({ name: home === usual ? "default" : home, home }));
  },

  // An `env` block in any settings file overrides the shell, as hooks see it.
  async place(target) {
    return {
      home: target.home,
      cwd: target.cwd,
      mode: variable(target, readLayers(target), MODE_VARIABLE)?.value,
    };
  },

  async version(executable, stage) {
    const { stdout } = await runProgram(executable, ["--version"], {
      ...stage,
      env: { ...stage.env, ...QUIET },
    });
    return parseVersion(stdout);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions: ({ home }) => join(home, "CLAUDE.md"),
};
