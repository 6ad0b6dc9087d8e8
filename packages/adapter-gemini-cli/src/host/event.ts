import * as v from "valibot";

export const eventSchema = v.object({
  hook_event_name: v.picklist(["BeforeTool", "AfterTool"]),
  session_id: v.string(),
  transcript_path: v.optional(v.string()),
  cwd: v.string(),
  tool_name: v.string(),
  tool_input: v.unknown(),
});

export const inputSchema = v.object({
  tool_input: v.looseObject({ agent_name: v.string(), prompt: v.string() }),
});

export type Input = v.InferOutput<typeof inputSchema>["tool_input"];
