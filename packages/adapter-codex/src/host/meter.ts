import type { Host } from "@gate/core";
import { parseEvent } from "@gate/node";
import * as v from "valibot";
import { codexHome } from "./home.js";
import { tokensOf } from "./transcript.js";

const stopSchema = v.object({
  session_id: v.string(),
  agent_id: v.string(),
  agent_transcript_path: v.nullish(v.string()),
  cwd: v.string(),
  model: v.optional(v.string()),
});

/** Takes the `SubagentStop` that ends each turn of a child. */
export const meter: Host<undefined> = {
  room: { length: 0 },
  translate(input) {
    const { session_id, agent_id, agent_transcript_path, cwd, model } = parseEvent(stopSchema, input);
    const tokens = tokensOf(agent_transcript_path) ?? "unknown";
    return {
      kind: "usage",
      place: { home: codexHome(), cwd },
      usage: { session: session_id, child: agent_id, model, tokens },
    };
  },
  reply: () => undefined,
};
