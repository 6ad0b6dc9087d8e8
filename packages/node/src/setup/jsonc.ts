import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { readConfig } from "./changes.js";

const AS_SAVED = { allowTrailingComma: true, allowEmptyContent: true };

/** A host's JSON settings, which may have comments and a BOM. A missing or blank file is undefined. */
export function readJsonc(path: string): unknown {
  const text = readConfig(path)?.replace(/^\ufeff/, "") ?? "";
  const errors: ParseError[] = [];
  const value = parse(text, errors, AS_SAVED);
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`${path}:${line} is not valid JSON (${printParseErrorCode(first.error)})`);
}

/**
 * Sets one value in a text that `readJsonc` accepts, making the keys that are missing. It splices, since the
 * library's own `modify` moves comments and respaces their neighbours.
 */
export function setJsoncValue(text: string, path: readonly string[], value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const nested = (keys: readonly string[]) => keys.reduceRight((inner, key) => ({ [key]: inner }), value);
  let node = parseTree(text.replace(/^\ufeff/, " "), [], AS_SAVED);
  if (!node) {
    const whole = `${JSON.stringify(nested(path), null, 2)}\n`.replaceAll("\n", newline);
    return text + (/[^\n\ufeff]$/.test(text) ? newline : "") + whole;
  }

  for (const [depth, key] of path.entries()) {
    if (node.type === "null") return replace(text, node, nested(path.slice(depth)));
    if (node.type !== "object") throw new Error(`${path.slice(0, depth).join(".") || "it"} is not an object`);
    // Of a repeated key, the last one counts.
    const next: Node | undefined = node.children?.findLast(({ children }) => children?.[0]?.value === key)
      ?.children?.[1];
    if (!next) return prepend(text, node, `${JSON.stringify(key)}: ${inline(nested(path.slice(depth + 1)))}`);
    node = next;
  }
  return replace(text, node, value);
}

function replace(text: string, { offset, length }: Node, value: unknown): string {
  return text.slice(0, offset) + inline(value) + text.slice(offset + length);
}

/** At the front, where no comment can belong to the neighbour. */
function prepend(text: string, object: Node, property: string): string {
  const start = object.offset + 1;
  const indent = text.slice(start).match(/^\r?\n[ \t]*|^ /)?.[0] ?? "";
  return `${text.slice(0, start)}${indent}${property}${object.children?.length ? "," : ""}${text.slice(start)}`;
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, " ");
}
