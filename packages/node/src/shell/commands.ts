import { type Command, type ParsedScript, parse } from "unbash";

/** A simple command, wherever in a script it stands. */
export interface SimpleCommand {
  words: string[];
  /** It may run any number of times. */
  repeats: boolean;
  /** The text of its here-document or here-string. */
  input?: string;
}

const REPEATING = new Set(["For", "ArithmeticFor", "While", "Select", "Function"]);
// Word parts and nested scripts are lazy getters, which no listing of a node's keys shows.
const LAZY_FIELDS = ["value", "parts", "script", "expression"];

// In nodes of the syntax tree, of which one level of nesting takes up to ten.
const DEEPEST = 600;

/** Throws on a script that is nested too deeply to be seen whole. */
export function commandsIn(script: string, repeats = false): SimpleCommand[] {
  const commands: SimpleCommand[] = [];

  function visit(node: unknown, repeats: boolean, depth: number): void {
    if (typeof node !== "object" || node === null) return;
    const fields = node as Record<string, unknown>;
    // Past its own limit the parser notes an error, and leaves out the rest.
    if (
      depth > DEEPEST ||
      (node as ParsedScript).errors?.some(({ message }) => message.includes("nesting depth"))
    )
      throw new Error("the command is nested too deeply to be examined");
    if (fields.type === "Command")
      commands.push({ words: wordsOf(node as Command), repeats, input: inputOf(node as Command) });
    const inside = repeats || REPEATING.has(String(fields.type));
    for (const child of Array.isArray(node) ? node : childrenOf(fields)) visit(child, inside, depth + 1);
  }

  visit(parse(script), repeats, 0);
  return commands;
}

function childrenOf(fields: Record<string, unknown>): Set<unknown> {
  const keys = [...Object.keys(fields), ...LAZY_FIELDS].filter((key) => /^[a-z]/i.test(key));
  return new Set(keys.map((key) => fields[key]));
}

function wordsOf({ name, suffix }: Command): string[] {
  const args = suffix.flatMap((part) =>
    part.type === "Word" ? part.value : part.type === "Assignment" ? part.text : [],
  );
  return name ? [name.value, ...args] : [];
}

function inputOf({ redirects }: Command): string | undefined {
  const input = redirects.findLast(({ type }) => type !== "Redirect");
  return input?.type === "HereDoc" ? input.body.text : input?.target?.value;
}
