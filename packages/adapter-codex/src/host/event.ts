import * as v from "valibot";

/** Codex joins a namespace, which the user can rename, to the tool's name. The hook's matcher is the same. */
export const DELEGATION = /(spawn_agent|followup_task)$|^(multi_agent_v1)?(send_input|resume_agent)$/;

export const isDelegation = (tool: string) => DELEGATION.test(tool);

/** A turn's id becomes part of a file's name. */
export const turnSchema = v.pipe(v.string(), v.regex(/^[\w-]{1,100}$/));

export const toolSchema = v.object({ tool_name: v.string() });

export const eventSchema = v.object({
  session_id: v.string(),
  turn_id: turnSchema,
  agent_id: v.optional(v.string()),
  transcript_path: v.nullish(v.string()),
  cwd: v.string(),
  model: v.string(),
  permission_mode: v.string(),
  tool_name: v.string(),
  tool_input: v.record(v.string(), v.unknown()),
});

export type ToolEvent = v.InferOutput<typeof eventSchema>;
