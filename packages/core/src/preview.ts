import { hintFor } from "./hints.js";
import type { Child, Request } from "./request.js";
import { plural, sanitize, shorten, truncate } from "./text.js";

/** The space that a host has for a question. */
export interface Room {
  /** In UTF-16 code units. */
  length: number;
  oneLine?: boolean;
}

export const DEFAULT_ROOM: Room = { length: 600 };

const GOALS_SHOWN = 5;
const NAME_LENGTH = 40;

/** The question that a person reads. `notes` are whole sentences, and outlast the goals when room is short. */
export function preview(request: Request, room: Room = DEFAULT_ROOM, notes: readonly string[] = []): string {
  const heading = [question(request), ...notes].join(" ");
  const goals = request.children.slice(0, GOALS_SHOWN).map(({ goal }) => sanitize(goal) || "(no goal given)");
  const numbered = request.children.length > 1;
  const unseen = numbered && request.count !== "unknown" ? request.count - goals.length : 0;
  const layOut = (texts: string[]) =>
    [
      heading,
      ...texts.map((text, index) => (numbered ? `${index + 1}. ${text}` : text)),
      ...(unseen > 0 ? [`+${unseen} more`] : []),
    ].join(room.oneLine ? " " : "\n");

  const spare = room.length - layOut(goals.map(() => "")).length;
  if (spare < goals.length) return truncate(heading, room.length);
  const share = fairShare(goals, spare);
  return layOut(goals.map((goal) => truncate(goal, share)));
}

/** Adds a hint to a preview, if there is one and it fits the room that is left. */
export function withHint(text: string, { children }: Request, room: Room): string {
  const hint = hintFor(children);
  const hinted = `${text}${room.oneLine ? " " : "\n"}Hint: ${hint}.`;
  return hint && hinted.length <= room.length ? hinted : text;
}

function question({ count, children }: Request): string {
  const subject = count === "unknown" ? "an unknown number of subagents" : plural(count, "subagent");
  const externals = names(children, ({ external }) => external && shorten(external, NAME_LENGTH));
  const models = names(
    children,
    ({ model, inherited }) => model && shorten(model, NAME_LENGTH) + (inherited ? " (inherited)" : ""),
  );
  const steps = children.reduce((most, child) => Math.max(most, child.steps ?? 0), 0);
  return [
    `Start ${subject}`,
    externals && ` via ${externals}`,
    models && ` on ${models}`,
    steps > 0 ? `, up to ${plural(steps, "step")}${count === 1 ? "" : " each"}` : "",
    children.some(({ forked }) => forked) ? ", with forked context" : "",
    "?",
  ].join("");
}

function names(children: readonly Child[], nameOf: (child: Child) => string | undefined): string {
  const distinct = [...new Set(children.map(nameOf).filter(Boolean))];
  if (distinct.length <= 2) return distinct.join(" and ");
  return `${distinct.slice(0, 2).join(", ")} and ${plural(distinct.length - 2, "other")}`;
}

/** The most that any one text may keep, when short texts leave their unused room to long ones. */
function fairShare(texts: readonly string[], room: number): number {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return room;
}
