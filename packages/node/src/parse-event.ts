import { type GenericSchema, getDotPath, type InferOutput, safeParse } from "valibot";

/**
 * Checks a host's event against a schema. The error names the field, and quotes none of the model's text.
 * Events use valibot because building zod schemas would cost each hook process another 3 ms.
 */
export function parseEvent<Schema extends GenericSchema>(
  schema: Schema,
  input: unknown,
): InferOutput<Schema> {
  const result = safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const field = getDotPath(result.issues[0]);
  throw new Error(field ? `the event has no valid "${field}"` : "the event has an unknown shape");
}
