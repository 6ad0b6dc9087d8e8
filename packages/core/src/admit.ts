import { type Decision, decide, type Limit, type Standing } from "./decide.js";
import { DAY, MINUTE, milliseconds } from "./duration.js";
import type { Policy } from "./policy.js";
import type { Call, Outcome, Request } from "./request.js";
import type { Situation } from "./situation.js";
import type { Book, Store } from "./store.js";
import { type Claim, countChildren, findClaim } from "./tally.js";

const ASK_HOLDS_FOR = 10 * MINUTE;
// Each lost race means that another call won, so only this many rivals at once can exhaust it.
const MOST_RACES = 1000;

/**
 * Decides, and claims the children of an allow or an ask. The claim is appended and read back. If another
 * call got in first the claim is void, and the decision is made again on the new record.
 */
export function admit(
  store: Store,
  request: Request,
  policy: Policy,
  situation: Situation,
  now: number,
): { decision: Decision; standing: Standing } {
  const book = sessionBook(request.session);
  const count = request.count === "unknown" ? 1 : request.count;
  for (let race = 0; race < MOST_RACES; race++) {
    const { standing, revisions, held } = readStanding(store, request, policy, now);
    if (held && held.count !== count) throw new Error("an earlier, different call had this call's id");
    const decision = decide(request, policy, situation, standing);

    if (decision.kind === "block") {
      if (decision.reason === "mode" && !standing.locked) store.append(book, { type: "lock" });
      if (!standing.admitted && (held || race > 0)) recordOutcome(store, request, "refused");
    }
    if (decision.kind === "pass" || decision.kind === "block" || decision.reason === "repeat") {
      return { decision, standing };
    }

    const claim = (limit: Limit, id: string, lifetime: number): Claim => ({
      type: "claim",
      id,
      at: now,
      count,
      reason: decision.reason,
      after: revisions[limit],
      until: now + lifetime,
      ...(decision.kind === "ask" && {
        expires: now + ASK_HOLDS_FOR,
        restarts: decision.restarts.includes(limit),
      }),
    });
    // The daily claim goes first, so that a crash between the two can only count too many.
    if (
      wins(store, "daily", claim("daily", dailyId(request), DAY)) &&
      wins(store, book, claim("ceiling", request.id, Math.max(DAY, milliseconds(policy.window))))
    ) {
      return { decision, standing };
    }
  }
  throw new Error(`more than ${MOST_RACES} calls are competing for the ledger`);
}

export function recordOutcome(store: Store, call: Call, outcome: Outcome): void {
  store.append("daily", { type: "outcome", id: dailyId(call), outcome });
  store.append(sessionBook(call.session), { type: "outcome", id: call.id, outcome });
}

export function readStanding(store: Store, call: Call, policy: Policy, now: number) {
  const session = store.read(sessionBook(call.session));
  // With no daily limit that book is written but never read, so other sessions cost this one nothing.
  const daily = policy.daily === "off" ? undefined : store.read("daily");
  const inWindow = countChildren(session, call.id, now - milliseconds(policy.window), now);
  const held = findClaim(session, call.id);
  const standing: Standing = {
    counted: {
      ceiling: inWindow.counted,
      daily: daily ? countChildren(daily, dailyId(call), now - DAY, now).counted : 0,
    },
    allowanceUsed: inWindow.allowanceUsed,
    more: session.more,
    granted: session.granted || store.read("profile").granted,
    locked: session.locked,
    admitted: held?.started !== undefined,
  };
  return { standing, held, revisions: { ceiling: session.revision, daily: daily?.revision } };
}

export function sessionBook(session: string): Book {
  return `session:${session}`;
}

function dailyId({ session, id }: Call): string {
  return `${session} ${id}`;
}

function wins(store: Store, book: Book, claim: Claim): boolean {
  store.append(book, claim);
  if (claim.after === undefined) return true;
  const held = findClaim(store.read(book), claim.id);
  return held?.after === claim.after && held.reason === claim.reason;
}
