// Edits of JSON5 that leave every other byte, and so every comment, where it was.
import {
  evaluate,
  type MemberNode,
  type Node,
  parse,
  type Token,
  type ValueNode,
} from "@humanwhocodes/momoa";

const start = ({ loc }: Node | Token) => loc.start.offset;
const end = ({ loc }: Node | Token) => loc.end.offset;
const isComment = ({ type }: Token) => type.endsWith("Comment");
const splice = (text: string, from: number, to: number, insert = "") =>
  text.slice(0, from) + insert + text.slice(to);

export function parseJson5(text: string): unknown {
  return evaluate(parse(text, { mode: "json5" }));
}

/** Leaves a list that is missing or empty as it is. */
export function addToList(
  text: string,
  path: string[],
  item: string,
  same: (item: unknown) => boolean,
): string {
  const items = itemsOf(find(text, path).node);
  if (!items[0] || items.some((existing) => same(evaluate(existing)))) return text;
  return insertBefore(text, items[0], JSON.stringify(item));
}

export function removeFromList(text: string, path: string[], matches: (item: unknown) => boolean): string {
  const { node, tokens } = find(text, path);
  const item = itemsOf(node).find((existing) => matches(evaluate(existing)));
  return item ? removeFromList(cut(text, item, tokens), path, matches) : text;
}

/** Sets a key, adding the objects that lead to it. With `add` off, only a key that exists changes. */
export function setValue(text: string, path: string[], value: unknown, add: boolean): string {
  const { node, last, members } = find(text, path);
  if (node) return splice(text, start(node), end(node), JSON.stringify(value));
  if (!add) return text;
  if (last.type !== "Object") throw new Error(`"${path[members.length - 1]}" does not hold an object`);
  const member = path
    .slice(members.length)
    .map((key) => `${JSON.stringify(key)}: `)
    .reduceRight((inner, key) => (inner ? `${key}{ ${inner} }` : key + JSON.stringify(value)), "");
  const [first] = last.members;
  return first ? insertBefore(text, first, member) : splice(text, start(last) + 1, start(last) + 1, member);
}

/** Removes a key, and each object around it that holds nothing else, not even a comment. */
export function removeKey(text: string, path: string[]): string {
  const { node, members, tokens } = find(text, path);
  const isBare = (member: MemberNode) =>
    member.value.type === "Object" &&
    member.value.members.length === 1 &&
    !tokens.some((token) => isComment(token) && start(token) > start(member) && end(token) < end(member));
  const outermost = members[members.slice(0, -1).findLastIndex((member) => !isBare(member)) + 1];
  return node && outermost ? cut(text, outermost, tokens) : text;
}

function insertBefore(text: string, node: Node, source: string): string {
  const indent = text.slice(0, start(node)).match(/\r?\n[ \t]*$/)?.[0] ?? " ";
  return splice(text, start(node), start(node), `${source},${indent}`);
}

/** Takes out an item or a member, with one comma. */
function cut(text: string, node: Node, tokens: Token[]): string {
  const before = tokens.findLast((token) => !isComment(token) && end(token) <= start(node));
  const after = tokens.find((token) => !isComment(token) && start(token) >= end(node));
  if (after?.type === "Comma")
    return (
      text.slice(0, start(node)) + text.slice(end(node), start(after)) + text.slice(end(after)).trimStart()
    );
  const edited = splice(text, start(node), end(node));
  return before?.type === "Comma" ? splice(edited, start(before), end(before)) : edited;
}

function itemsOf(node: ValueNode | undefined): ValueNode[] {
  return node?.type === "Array" ? node.elements.map(({ value }) => value) : [];
}

/** Follows a path as far as it exists. `node` is set if that is all the way. */
function find(text: string, path: string[]) {
  const { body, tokens = [] } = parse(text, { mode: "json5", tokens: true });
  const members: MemberNode[] = [];
  let last = body;
  for (const key of path) {
    const member = last.type === "Object" && last.members.findLast(({ name }) => evaluate(name) === key);
    if (!member) break;
    members.push(member);
    last = member.value;
  }
  return { node: members.length === path.length ? last : undefined, last, members, tokens };
}
