import type { Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { always } from "./doctor/always.js";
import { install, uninstall } from "./doctor/extension.js";
import { inspect } from "./doctor/inspect.js";
import { rehearse } from "./doctor/rehearse.js";
import { instructions, tune } from "./doctor/tune.js";
import { homeOf } from "./home.js";

export const runtime: Runtime = {
  id: "gemini-cli",
  command: "gemini",
  support: {
    name: "Gemini CLI",
    tested: ["0.72.0"],
    prompt: "once, session, always, deny",
    yolo: "still asks",
    routes: ["`invoke_agent`"],
    gaps: [
      "agents that Gemini CLI starts by itself, such as for `experimental.autoMemory`",
      "agents launched from the shell",
      "`--acp` runs no hook, so only the question applies there",
      "`ceiling` and `daily` block, and never ask afresh",
      "`yolo` has no effect",
    ],
  },
  restart: "running Gemini CLI sessions",
  profiles: (machine) => [{ name: "default", home: homeOf(machine) }],

  async version(executable, stage) {
    const env = { ...stage.env, GEMINI_CLI_NO_RELAUNCH: "true" };
    return parseVersion((await runProgram(executable, ["--version"], { ...stage, env })).stdout);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions,
  always,
};
