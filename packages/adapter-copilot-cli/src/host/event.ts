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

// Some releases hand over the arguments as JSON text.
const args = v.looseObject({});
export const argsSchema = v.object({ toolArgs: v.union([v.pipe(v.string(), v.parseJson(), args), args]) });

export type CopilotEvent = v.InferOutput<typeof eventSchema>;
export type Args = Record<string, unknown>;
