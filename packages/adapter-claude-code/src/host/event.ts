import * as v from "valibot";

const common = { session_id: v.string(), cwd: v.string() };

const toolEventSchema = v.object({
  ...common,
  hook_event_name: v.picklist(["PreToolUse", "PostToolUse", "PostToolUseFailure"]),
  transcript_path: v.optional(v.string()),
  tool_name: v.string(),
  tool_use_id: v.string(),
  tool_input: v.record(v.string(), v.unknown()),
  /** Only inside a child. `agent_type` would not do, since `--agent` sets it on the root too. */
  agent_id: v.optional(v.string()),
  model: v.optional(v.unknown()),
  /** Only after a call that failed. */
  error: v.optional(v.unknown()),
});

export const eventSchema = v.variant("hook_event_name", [
  toolEventSchema,
  v.object({
    ...common,
    hook_event_name: v.literal("SubagentStart"),
    agent_id: v.string(),
    agent_type: v.optional(v.string()),
  }),
  v.object({
    ...common,
    hook_event_name: v.literal("SubagentStop"),
    agent_id: v.string(),
    agent_type: v.optional(v.string()),
    agent_transcript_path: v.string(),
  }),
]);

export type ToolEvent = v.InferOutput<typeof toolEventSchema>;

/**
 * Copilot CLI runs hooks written for Claude Code, and has a gate of its own. Its variable alone would not do:
 * a Claude Code that was started from Copilot's shell inherits it. Only Copilot dates its events.
 */
export function isFromCopilot(event: unknown): boolean {
  if (!process.env.COPILOT_CLI || typeof event !== "object" || event === null) return false;
  return "timestamp" in event && !("tool_use_id" in event);
}
