import { join } from "node:path";
import type { Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { runProgram } from "@gate/node/setup";
import { inspect } from "./doctor/inspect.js";
import { install, uninstall } from "./doctor/install.js";
import { rehearse } from "./doctor/rehearse.js";
import { tune } from "./doctor/tune.js";
import { homeOf } from "./home.js";

export const runtime: Runtime = {
  id: "copilot-cli",
  command: "copilot",
  support: {
    name: "GitHub Copilot CLI",
    tested: ["1.0.102"],
    prompt: "yes or no",
    yolo: "still asks",
    routes: ["`task`", "`write_agent`"],
    gaps: [
      "agents that start without a `task` call, such as a dynamic workflow's",
      "agents launched from the shell",
      "blocks under Assisted Permissions",
      "`yolo` has no effect",
    ],
  },
  restart: "running Copilot CLI sessions",
  profiles: (machine) => [{ name: "default", home: homeOf(machine) }],

  async version(executable, stage) {
    const env = { ...stage.env, COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" };
    const { stdout } = await runProgram(executable, ["--version"], { ...stage, env });
    return parseVersion(stdout.match(/Copilot CLI (\S+)/)?.[1]);
  },

  inspect,
  install,
  uninstall,
  rehearse,
  tune,
  instructions: ({ home }) => join(home, "copilot-instructions.md"),
};
