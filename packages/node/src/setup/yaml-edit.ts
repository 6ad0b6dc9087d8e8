// Edits a user's YAML by splicing its text. Printing the document again would respace lines that did not change.
import { isDeepStrictEqual } from "node:util";
import {
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  parseDocument,
  stringify,
} from "yaml";

type Path = readonly string[];
type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

/** Reads YAML as PyYAML does: version 1.1, in which a repeated key wins. Throws with the line of a fault. */
export function parseYamlConfig(text: string): Record<string, unknown> {
  return parse(text).toJS() ?? {};
}

/** The value at a path of keys, or undefined. */
export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((node, key) => (node as Record<string, unknown> | null | undefined)?.[key], data);
}

/** Adds an item that a list lacks, and keeps the rest of the text as it is. */
export function addToYamlList(text: string, path: Path, item: string): string {
  const items = listAt(text, path);
  if (items.includes(item)) return text;
  return verified(text, insert(text, path, [item]), path, [item, ...items]);
}

/** Sets one value, and keeps the rest of the text as it is. */
export function setYamlValue(text: string, path: Path, value: string | number | boolean): string {
  return verified(text, insert(text, path, value), path, value);
}

/** Removes an item from a list, and keeps the rest of the text as it is. */
export function removeFromYamlList(text: string, path: Path, item: string): string {
  const items = listAt(text, path);
  const index = items.indexOf(item);
  if (index < 0) return text;
  const list = deepestPair(text, path).pair?.value;
  const range = isSeq<ParsedNode>(list) ? list.items[index]?.range : undefined;
  if (!range || !isSeq(list)) throw cannotEdit(path);

  const [start, end] = range;
  const edited = (list.flow ? removeFlowItem : removeLine)(text, start, end);
  return removeFromYamlList(verified(text, edited, path, items.toSpliced(index, 1)), path, item);
}

/** Removes a key that has no value, from a block mapping. Any other key stays. */
export function removeEmptyYamlKey(text: string, path: Path): string {
  const { pair, depth } = deepestPair(text, path);
  if (!pair || depth < path.length || valueAt(parseYamlConfig(text), path) !== null) return text;
  const [start, end] = pair.key.range;
  const alone = /^\s*:\s*$/.test(
    text.slice(start - column(text, start), start) + text.slice(end, lineEnd(text, end)),
  );
  return alone ? removeLine(text, start, end) : text;
}

/** Puts a value at a path, making the keys that are missing. A list goes in front of the items there. */
function insert(text: string, path: Path, value: unknown): string {
  const { pair, depth } = deepestPair(text, path);
  const node = pair ? pair.value : parse(text).contents;
  const missing = path.slice(depth).reduceRight<unknown>((inner, key) => ({ [key]: inner }), value);
  const flow = stringify(missing, {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
  }).trim();

  if (isCollection(node) && node.flow) {
    const separator = node.items.length > 0 ? ", " : "";
    return splice(text, node.range[0] + 1, node.range[0] + 1, flow.slice(1, -1) + separator);
  }
  if (isScalar(node) && node.range[0] < node.range[1]) {
    return splice(text, node.range[0], node.range[1], flow);
  }
  if (pair && depth === path.length && !Array.isArray(value)) {
    const colon = text.indexOf(":", pair.key.range[1]) + 1;
    return splice(text, colon, colon, ` ${flow}`);
  }
  if (!pair) {
    return insertLines(text, text.length, isMap(node) ? column(text, node.range[0]) : 0, missing);
  }
  const indent = isCollection(node) ? column(text, node.range[0]) : column(text, pair.key.range[0]) + 2;
  return insertLines(text, lineEnd(text, pair.key.range[1]), indent, missing);
}

function parse(text: string) {
  const document = parseDocument(text, { version: "1.1", uniqueKeys: false, logLevel: "error" });
  const [error] = document.errors;
  if (error) throw new Error(error.message.split(/:?\n/)[0]);
  const { contents } = document;
  if (contents && !isMap(contents) && !(isScalar(contents) && contents.value === null)) {
    throw new Error("it does not hold keys and values");
  }
  return document;
}

function listAt(text: string, path: Path): unknown[] {
  const list = valueAt(parseYamlConfig(text), path) ?? [];
  if (!Array.isArray(list)) throw new Error(`${path.join(".")} is not a list`);
  return list;
}

function deepestPair(text: string, path: Path): { pair?: ParsedPair; depth: number } {
  let node: unknown = parse(text).contents;
  let pair: ParsedPair | undefined;
  for (const [depth, key] of path.entries()) {
    const pairs = isMap(node) ? (node.items as ParsedPair[]) : [];
    const next = pairs.findLast((candidate) => isScalar(candidate.key) && candidate.key.value === key);
    if (!next) return { pair, depth };
    pair = next;
    node = next.value;
  }
  return { pair, depth: path.length };
}

/** The edited text, provided that it says what the original said, but for the one value. */
function verified(original: string, edited: string, path: Path, value: unknown): string {
  const withValue = (data: unknown, [key, ...rest]: Path): unknown =>
    key === undefined ? value : { ...(data as object), [key]: withValue(valueAt(data, [key]), rest) };
  try {
    const others = (text: string) => withValue(parseYamlConfig(text), path);
    if (
      isDeepStrictEqual(valueAt(parseYamlConfig(edited), path) ?? [], value) &&
      isDeepStrictEqual(others(edited), others(original))
    )
      return edited;
  } catch {
    // The splice broke the syntax, which is refused below like any other wrong result.
  }
  throw cannotEdit(path);
}

function cannotEdit(path: Path): Error {
  return new Error(
    `${path.join(".")} is written in a way that cannot be edited safely, such as with an alias`,
  );
}

function insertLines(text: string, offset: number, indent: number, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = stringify(value)
    .trimEnd()
    .split("\n")
    .map((line) => " ".repeat(indent) + line)
    .join(newline);
  const unterminated = column(text, offset) > 0;
  return splice(text, offset, offset, unterminated ? newline + lines : lines + newline);
}

function removeFlowItem(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  return /^\s*,/.test(after) ? before + after.replace(/^\s*, ?/, "") : before.replace(/, *$/, "") + after;
}

/** A comment on the line is the user's, so it stays. */
function removeLine(text: string, start: number, end: number): string {
  const from = start - column(text, start);
  const to = lineEnd(text, end);
  const comment = text.slice(end, to).indexOf("#");
  if (comment >= 0) return splice(text, from + text.slice(from).search(/\S/), end + comment, "");
  return text[to - 1] === "\n" ? splice(text, from, to, "") : text.slice(0, from).replace(/\r?\n$/, "");
}

function column(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return before.slice(before.lastIndexOf("\n") + 1).replace("\ufeff", "").length;
}

function lineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
