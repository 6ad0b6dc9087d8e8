import * as v from "valibot";

// These ids name files.
const id = v.pipe(v.string(), v.regex(/^[\w-]{1,128}$/));

export const eventSchema = v.object({
  sessionId: id,
  parentAgentId: v.nullish(id),
  cwd: v.string(),
  toolName: v.string(),
  toolArgs: v.unknown(),
  /** Only after the call. */
  toolResult: v.optional(v.unknown()),
});

/** A child has ended a turn. `transcriptPath` is the root session's events. */
export const stopSchema = v.object({
  stopReason: v.string(),
  agentId: id,
  cwd: v.string(),
  timestamp: v.number(),
  transcriptPath: v.string(),
});

// Some releases hand over the arguments as JSON text.
const args = v.looseObject({});
export const argsSchema = v.object({ toolArgs: v.union([v.pipe(v.string(), v.parseJson(), args), args]) });

export type CopilotEvent = v.InferOutput<typeof eventSchema>;
export type Stop = v.InferOutput<typeof stopSchema>;
export type Args = Record<string, unknown>;
