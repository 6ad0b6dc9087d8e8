// Puts a decision into words, and into the log.
import { admit } from "./admit.js";
import type { AllowReason, BlockReason } from "./decide.js";
import type { Policy } from "./policy.js";
import { preview, type Room, withHint } from "./preview.js";
import type { Request } from "./request.js";
import type { Situation } from "./situation.js";
import type { Store } from "./store.js";
import { messageOf, shorten } from "./text.js";
import { causeOf, progress, recentUse, refusal } from "./wording.js";

/** A decision with its words, ready for a host. */
export type Verdict = { kind: "pass" } | { kind: "allow"; reason: AllowReason } | Question | Refusal;

/** The verdict that a person must decide. It is plain data, so a paused run can keep it. */
export interface Question {
  kind: "ask";
  request: Request;
  /** What the person reads. It is safe to print. */
  preview: string;
  /** No stored grant may answer this question, and its answer stores none. */
  afresh: boolean;
}

/** The verdict that no child may start. */
export interface Refusal {
  kind: "block";
  reason: BlockReason;
  /** For the model. */
  message: string;
}

export interface Grounds {
  policy: Policy;
  store: Store;
  room: Room;
}

const LONGEST_ID = 1024;

export function judge(request: Request, situation: Situation, grounds: Grounds, at: number): Verdict {
  const { policy, store, room } = grounds;
  validate(request);
  const { decision, standing } = admit(store, request, policy, situation, at);
  if (decision.kind === "pass" || (decision.kind === "allow" && decision.reason === "repeat"))
    return decision;

  const { session, id, route, count } = request;
  const notes = decision.kind === "block" ? [] : progress(count, policy, standing.counted);
  const text = request.tampers
    ? shorten(request.children[0]?.goal ?? "", room.length)
    : decision.kind === "ask"
      ? wordQuestion(request, notes, grounds)
      : preview(request, room, notes);
  const { kind, reason } = decision;
  const event = {
    type: "decision",
    at,
    session,
    id,
    route,
    count,
    decision: kind,
    reason,
    preview: text,
    ...(request.children[0]?.woken && { wakes: true as const }),
  } as const;
  if (decision.kind === "block") {
    const cause = causeOf(decision, policy);
    store.log({ ...event, cause });
    return { kind: "block", reason: decision.reason, message: refusal(cause) };
  }
  store.log(event);
  if (decision.kind === "allow") return decision;
  const afresh = decision.reason !== "consent" || situation.staleGrant === true;
  return { kind: "ask", request, preview: text, afresh };
}

export function wordQuestion(request: Request, notes: string[], { store, room }: Grounds): string {
  return withHint(preview(request, room, [...notes, ...recentUse(store.read("profile"))]), request, room);
}

/** The verdict when the gate itself went wrong. It is logged if the store still works. */
export function failure(error: unknown, store?: Store, at = Date.now()): Refusal {
  const cause = `it could not decide, because ${shorten(messageOf(error), 500)}`;
  try {
    store?.log({ type: "failure", at, cause });
  } catch {
    // The refusal carries the cause.
  }
  return { kind: "block", reason: "failure", message: refusal(cause) };
}

function validate({ session, id, count }: Request): void {
  if (![session, id].every((name) => name && name.length <= LONGEST_ID)) {
    throw new RangeError(`the session and the call each need an id of 1 to ${LONGEST_ID} characters`);
  }
  if (count !== "unknown" && !isCount(count)) throw new RangeError(`${count} is not a number of children`);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
