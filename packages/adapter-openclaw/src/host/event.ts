import * as v from "valibot";
import type { PluginApi } from "./api.js";

const name = v.pipe(v.string(), v.nonEmpty());

/** The two arguments of a tool hook, and the interface that the plugin was registered with. */
export const toolCallSchema = v.object({
  api: v.custom<PluginApi>((api) => typeof api === "object" && api !== null),
  event: v.object({ toolName: name, params: v.record(v.string(), v.unknown()) }),
  context: v.object({
    agentId: v.optional(name),
    sessionKey: name,
    sessionId: v.optional(name),
    runId: v.optional(v.string(), ""),
    toolCallId: v.optional(v.string(), ""),
    requester: v.optional(
      v.object({
        channel: v.optional(v.string()),
        senderIsOwner: v.optional(v.boolean()),
      }),
    ),
  }),
});

export type Context = v.InferOutput<typeof toolCallSchema>["context"];

/** How the ledger's ids for this call begin. It is not unique, since the model picks `toolCallId`. */
export function callPrefix({ runId, toolCallId }: Context): string {
  return `${runId.slice(-36)} ${toolCallId.slice(-100)} `;
}
