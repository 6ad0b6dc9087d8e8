import { type Command, parse } from "unbash";

/** A simple command, wherever in a script it stands. */
export interface SimpleCommand {
  words: string[];
  /** It may run any number of times. */
  repeats: boolean;
}

const REPEATING = new Set(["For", "ArithmeticFor", "While", "Select", "Function"]);
// Word parts and nested scripts are lazy getters, which no listing of a node's keys shows.
const LAZY_FIELDS = ["value", "parts", "script", "expression"];

export function commandsIn(script: string, repeats = false): SimpleCommand[] {
  return visit(parse(script), repeats);
}

function visit(node: unknown, repeats: boolean): SimpleCommand[] {
  if (typeof node !== "object" || node === null) return [];
  const fields = node as Record<string, unknown>;
  const inside = repeats || REPEATING.has(String(fields.type));
  const children = new Set(
    [...Object.keys(fields), ...LAZY_FIELDS].filter((key) => /^[a-z\d]/i.test(key)).map((key) => fields[key]),
  );
  const nested = [...children].flatMap((child) => visit(child, inside));
  return fields.type === "Command" ? [{ words: wordsOf(node as Command), repeats }, ...nested] : nested;
}

function wordsOf({ name, suffix }: Command): string[] {
  const args = suffix.flatMap((part) =>
    part.type === "Word" ? part.value : part.type === "Assignment" ? part.text : [],
  );
  return name ? [name.value, ...args] : [];
}
