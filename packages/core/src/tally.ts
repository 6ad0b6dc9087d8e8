// A book is an append-only list of entries. Its tally is all that a decision needs from it.
import type { AllowReason, AskReason } from "./decide.js";
import { HOUR } from "./duration.js";
import type { Outcome } from "./request.js";

export interface Claim {
  type: "claim";
  id: string;
  at: number;
  count: number;
  reason: AllowReason | AskReason;
  /** The revision that was decided upon. If another entry got in first, this claim is void. */
  after?: number;
  /** Set on an ask: it holds its children until then, or until it has an outcome. */
  expires?: number;
  /** A yes to this ask restarts the book's count. */
  restarts?: boolean;
  /** When no window can reach back to this claim any more. */
  until: number;
}

/** One record of a book. */
export type Entry =
  | Claim
  | { type: "outcome"; id: string; outcome: Outcome }
  | { type: "grant"; at: number; session?: string; more?: number }
  | { type: "usage"; child: string; tokens: number }
  | { type: "revoke" }
  | { type: "lock" };

export interface Held extends Claim {
  /** The revision that this claim made. */
  made: number;
  /** The revision at which it got its yes. */
  started?: number;
  /** The book's age when it was made. */
  age?: number;
}

/** All that a decision needs from a book. */
export interface Tally {
  /** The number of entries that took effect. */
  revision: number;
  claims: Held[];
  /** Claims that had their yes before this revision no longer count toward the limit. */
  restarted: number;
  revoked: number;
  more: number;
  granted: boolean;
  locked: boolean;
  /** The date of the latest claim, and the book's age by then: the time between its claims, less long gaps. */
  clock?: { at: number; age: number };
  /** What the latest children used. */
  recent?: { child: string; tokens: number }[];
  /** From the latest grant, since a book's name may not give the session back. */
  grant?: { at: number; session?: string };
}

const RECENT_CHILDREN = 20;

/** How much older a record grows between two dates. A long gap may be a clock that will jump back. */
export function ageBetween(from: number, to: number): number {
  return Math.min(Math.max(to - from, 0), HOUR);
}

/** The tally of a book with no entries. */
export function emptyTally(): Tally {
  return { revision: 0, claims: [], restarted: 0, revoked: 0, more: 0, granted: false, locked: false };
}

/** Every reader applies the same entries in the same order, so all agree on which claims won. */
export function applyEntry(tally: Tally, entry: Entry): void {
  if (entry.type === "claim" && (entry.after ?? tally.revision) !== tally.revision) return;
  tally.revision++;
  switch (entry.type) {
    case "claim":
      hold(tally, entry);
      break;
    case "outcome":
      settle(tally, entry.id, entry.outcome);
      break;
    case "grant":
      tally.grant = { at: entry.at, session: entry.session };
      if (entry.more === undefined) tally.granted = true;
      else tally.more += entry.more;
      break;
    case "usage": {
      const others = tally.recent?.filter(({ child }) => child !== entry.child) ?? [];
      tally.recent = [...others, { child: entry.child, tokens: entry.tokens }].slice(-RECENT_CHILDREN);
      break;
    }
    case "revoke":
      Object.assign(tally, { granted: false, more: 0, revoked: tally.revision });
      break;
    case "lock":
      tally.locked = true;
  }
}

export function findClaim(tally: Tally, id: string): Held | undefined {
  return tally.claims.findLast((claim) => claim.id === id);
}

/** The children that count between `since` and `now`, leaving out one call. */
export function countChildren(tally: Tally, except: string, since: number, now: number) {
  let counted = 0;
  let allowanceUsed = 0;
  for (const { id, at, count, reason, started, expires = 0 } of tally.claims) {
    if (id === except) continue;
    if (started === undefined ? expires > now : at > since && started >= tally.restarted) counted += count;
    if (reason === "allowance" && at > since) allowanceUsed += count;
  }
  return { counted, allowanceUsed };
}

function hold(tally: Tally, claim: Claim): void {
  const earlier = findClaim(tally, claim.id);
  if (earlier) release(tally, earlier);
  const last = tally.clock ?? { at: claim.at, age: 0 };
  const age = last.age + ageBetween(last.at, claim.at);
  tally.clock = { at: claim.at, age };
  while (tally.claims[0] && isOutlived(tally.claims[0], claim.at, age)) tally.claims.shift();
  const started = claim.expires === undefined ? tally.revision : undefined;
  tally.claims.push({ ...claim, made: tally.revision, started, age });
  if (claim.reason === "more") tally.more -= claim.count;
}

/** The date alone proves nothing, so the book must also have aged by the claim's whole lifetime. */
function isOutlived({ at, until, age = 0 }: Held, now: number, bookAge: number): boolean {
  return (now > until || now < at) && bookAge - age > until - at;
}

function settle(tally: Tally, id: string, outcome: Outcome): void {
  const claim = findClaim(tally, id);
  if (!claim) return;
  if (outcome !== "started") {
    release(tally, claim);
  } else if (claim.started === undefined) {
    claim.started = tally.revision;
    if (claim.restarts) tally.restarted = Math.max(tally.restarted, claim.made);
  }
}

function release(tally: Tally, claim: Held): void {
  tally.claims.splice(tally.claims.lastIndexOf(claim), 1);
  if (claim.reason === "more" && claim.made > tally.revoked) tally.more += claim.count;
}
