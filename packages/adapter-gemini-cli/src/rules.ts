import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { TOOL } from "./facts.js";

const ruleSchema = v.looseObject({
  toolName: v.pipe(
    v.union([v.string(), v.array(v.string())]),
    v.transform((names) => [names].flat()),
  ),
  decision: v.string(),
  argsPattern: v.optional(v.string()),
  modes: v.optional(v.array(v.string())),
});

export type Rule = v.InferOutput<typeof ruleSchema>;

/** The rules of a policy file. Like Gemini CLI, it takes none from a file that is not TOML. */
export function parseRules(text: string): { rules: Rule[]; faultyLine?: number } {
  try {
    const results = [parse(text.replace(/^\ufeff/, "")).rule]
      .flat()
      .map((rule) => v.safeParse(ruleSchema, rule));
    return { rules: results.flatMap((result) => (result.success ? [result.output] : [])) };
  } catch (error) {
    if (error instanceof TomlError) return { rules: [], faultyLine: error.line };
    throw error;
  }
}

/** The rule that "Allow for all future sessions" saves. */
export function isAlways({ decision, toolName, argsPattern }: Rule): boolean {
  return decision === "allow" && toolName.join() === TOOL && argsPattern === undefined;
}
