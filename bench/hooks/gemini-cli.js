import { existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILT_EXTENSION } from "../../packages/adapter-gemini-cli/dist/assets.js";
import recorded from "../../packages/adapter-gemini-cli/test/fixtures/invoke-agent.0.72.0.json" with {
  type: "json",
};

export default ({ home, cwd, id }) => {
  // Gemini CLI's profile is always named `.gemini`.
  const link = join(dirname(home), ".gemini");
  if (!existsSync(link)) symlinkSync(home, link);
  return {
    command: ["sh", join(BUILT_EXTENSION, "run-hook.sh"), "hook"],
    input: JSON.stringify({ ...recorded, session_id: id, cwd }),
    env: {
      GEMINI_CLI_HOME: dirname(home),
      GATE_EXTENSION: BUILT_EXTENSION,
      GATE_HOST_PID: String(process.pid),
    },
  };
};
