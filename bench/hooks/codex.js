import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_MARKETPLACE } from "../../packages/adapter-codex/dist/assets.js";
import recorded from "../../packages/adapter-codex/test/fixtures/spawn-v2.0.177.4.json" with { type: "json" };

const line = (type, payload) => `${JSON.stringify({ type, payload })}\n`;

// A terminal in yolo mode, since the hook of one that asks lasts until the person answers.
const TRANSCRIPT =
  line("session_meta", { originator: "codex-tui" }) +
  line("event_msg", { type: "task_started", turn_attribution: { turn_trigger: "user" } }) +
  line("response_item", { text: "x".repeat(100_000) });

export default ({ home, cwd, id }) => {
  const transcript = join(home, "transcript.jsonl");
  writeFileSync(transcript, TRANSCRIPT);
  return {
    command: ["sh", join(BUILT_MARKETPLACE, "plugin", "gate.sh")],
    input: JSON.stringify({
      ...recorded,
      permission_mode: "bypassPermissions",
      cwd,
      session_id: id,
      turn_id: id,
      transcript_path: transcript,
    }),
    env: { CODEX_HOME: home },
  };
};
