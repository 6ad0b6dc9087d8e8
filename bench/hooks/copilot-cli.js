import { join } from "node:path";
import { BUILT_PLUGIN } from "../../packages/adapter-copilot-cli/dist/assets.js";
import recorded from "../../packages/adapter-copilot-cli/test/fixtures/task.1.0.102.json" with {
  type: "json",
};

export default ({ home, cwd, id }) => ({
  command: ["sh", join(BUILT_PLUGIN, "run-hook.sh"), "hook"],
  input: JSON.stringify({ ...recorded, sessionId: id, cwd }),
  env: { COPILOT_HOME: home, GATE_HOST_PID: String(process.pid) },
});
