import type { Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { instructions, tune } from "./doctor/limits.js";
import { OFFLINE, rehearse } from "./doctor/rehearse.js";
import { findProfiles } from "./profiles.js";

export const runtime: Runtime = {
  id: "opencode",
  command: "opencode",
  support: {
    name: "OpenCode",
    tested: ["1.19.5", "2.2.5"],
    prompt: "once, session, always, deny",
    yolo: "still asks",
    routes: [
      "`task` (1.x)",
      "`subagent` (2.x)",
      "subagent commands",
      "`@agent` mentions",
      "agents launched from the shell",
    ],
    gaps: ["agents that other plugins or API clients start", "schedules (2.x)", "`--pure` (1.x)"],
  },
  restart: "OpenCode (on 2.x also run `opencode service restart`)",
  profiles: findProfiles,

  async version(executable, { env, cwd }) {
    const { stdout } = await runProgram(executable, ["--version"], { cwd, env: { ...env, ...OFFLINE } });
    return parseVersion(stdout);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions,
};
