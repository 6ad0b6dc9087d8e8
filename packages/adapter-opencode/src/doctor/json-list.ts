// Adds and removes one string of a top-level list by splicing, since `modify` moves and drops comments.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

export function addToList(text: string, key: string, item: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const [entry, root] = [JSON.stringify(item), treeOf(text)];
  const property = `"${key}": [${entry}]`;
  if (!root) return `${text}${/[^\n\ufeff]$/.test(text) ? newline : ""}{ ${property} }${newline}`;
  const list = listIn(root, key);
  if (list?.children?.some(({ value }) => value === item)) return text;
  if (list && list.type !== "array") throw new Error(`"${key}" is not a list`);

  // At the front, where no comment can belong to the neighbour.
  const parent = list ?? root;
  const start = parent.offset + 1;
  const indent = text.slice(start).match(/^\r?\n[ \t]*/)?.[0] ?? "";
  const added = `${indent}${list ? entry : property}${parent.children?.length ? "," : ""}`;
  return text.slice(0, start) + added + text.slice(start);
}

/** With `dropKey`, a list that holds nothing else goes too. */
export function removeFromList(text: string, key: string, item: string, dropKey = false): string {
  const root = treeOf(text);
  const list = root && listIn(root, key);
  const entry = list?.type === "array" && list.children?.find(({ value }) => value === item);
  if (!list || !entry) return text;
  const isAlone = text.slice(list.offset + 1, list.offset + list.length - 1).trim() === JSON.stringify(item);
  return removeFromList(cut(text, dropKey && isAlone ? (list.parent ?? entry) : entry), key, item, dropKey);
}

function cut(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const end = node.offset + node.length;
  const after = withoutComma(text, end);
  // The line break before it goes too, unless that is what ends a comment.
  const before = text.slice(0, node.offset).replace(/(?<=^[^/\n]*)\r?\n[ \t]*(?![\s\S])/m, "");
  const result = before + after.slice(end);
  return after === text && previous ? withoutComma(result, previous.offset + previous.length) : result;
}

function withoutComma(text: string, from: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === "," ? text.slice(0, at) + text.slice(at + 1) : text;
}

function treeOf(text: string): Node | undefined {
  return parseTree(text.replace(/^\ufeff/, " "), [], { allowTrailingComma: true });
}

/** Of a repeated key, the last one counts. */
function listIn(root: Node, key: string): Node | undefined {
  return findNodeAtLocation({ ...root, children: root.children?.toReversed() }, [key]);
}
