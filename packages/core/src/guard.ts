import type { BlockReason } from "./decide.js";
import type { Child, Request } from "./request.js";
import type { Refusal } from "./verdict.js";

/**
 * What one call of a guarded function would start: a goal, a list of children, or any part of a request
 * with its children.
 */
export type Delegation =
  | string
  | readonly (string | Child)[]
  | (Partial<Omit<Request, "children">> & { children: readonly (string | Child)[] });

/** A guarded function was not run. The message is written for the model. */
export class DelegationRefusedError extends Error {
  override readonly name = "DelegationRefusedError";
  readonly reason: BlockReason;

  constructor({ message, reason }: Refusal) {
    super(message);
    this.reason = reason;
  }
}

// A global in Node, browsers and workers alike.
declare const crypto: { randomUUID(): string };

export function randomId(): string {
  return crypto.randomUUID();
}

/** Fills in what a delegation leaves out. */
export function requestFor(delegation: Delegation, usual: Pick<Request, "session" | "route">): Request {
  const given = typeof delegation === "string" ? [delegation] : delegation;
  const parts = isList(given) ? { children: given } : given;
  if (!isList(parts?.children))
    throw new TypeError("`describe` must return a goal, a list of children, or an object with `children`");
  const children = parts.children.map((child) => (typeof child === "string" ? { goal: child } : child));
  if (!children.every((child) => typeof child?.goal === "string"))
    throw new TypeError("`describe` must give each child a goal, as text");
  // A `session` that is there but undefined fails, rather than borrowing the yes of another conversation.
  return { ...usual, id: randomId(), count: children.length, ...parts, children };
}

function isList(value: unknown): value is readonly (string | Child)[] {
  return Array.isArray(value);
}
