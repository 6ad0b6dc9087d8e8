import { join } from "node:path";
import { BUILT_PLUGIN } from "../../packages/adapter-claude-code/dist/assets.js";
import recorded from "../../packages/adapter-claude-code/test/fixtures/pre-tool-use.2.1.358.json" with {
  type: "json",
};

export default ({ home, cwd, id }) => ({
  command: ["sh", join(BUILT_PLUGIN, "hooks", "hook.sh"), "decide", String(process.pid)],
  input: JSON.stringify({ ...recorded, session_id: id, tool_use_id: id, cwd }),
  env: {
    CLAUDE_CONFIG_DIR: home,
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_CODE_ENTRYPOINT: "cli",
    CLAUDE_CODE_SESSION_ID: id,
    CLAUDE_CODE_SESSION_ATTENDED: "1",
  },
});
