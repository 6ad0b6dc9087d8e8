import { admit, readStanding, recordOutcome, sessionBook } from "./admit.js";
import type { AllowReason, BlockReason, Standing } from "./decide.js";
import { mergePolicy, type Policy } from "./policy.js";
import { DEFAULT_ROOM, preview, type Room, withHint } from "./preview.js";
import type { Answer, Call, Grant, Outcome, Request, Usage } from "./request.js";
import { ATTENDED, type Situation, UNATTENDED } from "./situation.js";
import { createMemoryStore, type Store } from "./store.js";
import { messageOf, shorten } from "./text.js";
import { causeOf, progress, recentUse, refusal } from "./wording.js";

/** A decision with its words, ready for a host. */
export type Verdict =
  | { kind: "pass" }
  | { kind: "allow"; reason: AllowReason }
  | {
      kind: "ask";
      request: Request;
      preview: string;
      /** No stored grant may answer this question, and its answer stores none. */
      afresh: boolean;
    }
  /** `message` is for the model. */
  | { kind: "block"; reason: BlockReason; message: string };

export type Question = Extract<Verdict, { kind: "ask" }>;
export type Refusal = Extract<Verdict, { kind: "block" }>;

export interface GateSettings {
  /** Laid over the defaults. */
  policy?: Partial<Policy>;
  /** Puts a question to a person. Without it, nobody is there. */
  ask?: (question: Question) => Answer | Promise<Answer>;
  /** In memory by default. */
  store?: Store;
  room?: Room;
  now?: () => number;
}

export interface Gate {
  /** Decides and counts. An `ask` holds its children until `answer` or `settle`. Never throws. */
  decide(request: Request, situation?: Situation): Verdict;
  /** Decides, and asks where it must. Never rejects. */
  authorize(request: Request, situation?: Situation): Promise<Exclude<Verdict, Question>>;
  /** Records a person's answer. Anything but one of the three words for yes is a no. */
  answer(question: { request: Call; afresh: boolean }, answer: Answer): Exclude<Verdict, Question>;
  /** One preview for the pending requests of one session, which a host puts as a single question. */
  previewTogether(requests: readonly [Request, ...Request[]]): string;
  /** Records how a call ended, on a host that does not reveal the answer itself. */
  settle(call: Call, outcome: Outcome): void;
  /** Records what a child has used, for the log and for later previews. */
  meter(usage: Usage): void;
  grant(grant: Grant, session?: string): void;
  /** Takes back a session's grants or, with no session, `always`. */
  revoke(session?: string): void;
  standing(session: string): Standing;
}

const LONGEST_ID = 1024;

export function createGate(settings: GateSettings = {}): Gate {
  const { ask, store = createMemoryStore(), room = DEFAULT_ROOM, now = Date.now } = settings;
  const { policy } = mergePolicy([{ source: "code", settings: settings.policy ?? {}, onlyTightens: false }]);
  const usualSituation = ask ? ATTENDED : UNATTENDED;

  function question(request: Request, notes: string[]): string {
    return withHint(preview(request, room, [...notes, ...recentUse(store.read("profile"))]), request, room);
  }

  function decide(request: Request, situation: Situation): Verdict {
    validate(request);
    const at = now();
    const { decision, standing } = admit(store, request, policy, situation, at);
    if (decision.kind === "pass" || (decision.kind === "allow" && decision.reason === "repeat"))
      return decision;

    const { session, id, route, count } = request;
    const notes = decision.kind === "block" ? [] : progress(count, policy, standing.counted);
    const text = request.tampers
      ? shorten(request.children[0]?.goal ?? "", room.length)
      : decision.kind === "ask"
        ? question(request, notes)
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

  const gate: Gate = {
    decide(request, situation = usualSituation) {
      try {
        return decide(request, situation);
      } catch (error) {
        return failure(error, store, now());
      }
    },

    async authorize(request, situation) {
      const verdict = gate.decide(request, situation);
      if (verdict.kind !== "ask") return verdict;
      try {
        return gate.answer(verdict, (await ask?.(verdict)) ?? "deny");
      } catch (error) {
        gate.answer(verdict, "deny");
        return failure(error, store, now());
      }
    },

    answer({ request, afresh }, answer) {
      try {
        const yes = answer === "once" || answer === "session" || answer === "always";
        gate.settle(request, yes ? "started" : "refused");
        if (!yes) return { kind: "block", reason: "denied", message: refusal("the user did not approve it") };
        if (answer !== "once" && !afresh) gate.grant(answer, request.session);
        return { kind: "allow", reason: "answer" };
      } catch (error) {
        return failure(error, store, now());
      }
    },

    previewTogether(requests) {
      const counts = requests.map(({ count }) => count);
      const together: Request = {
        ...requests[0],
        count: counts.every((count) => count !== "unknown")
          ? counts.reduce((sum, count) => sum + count)
          : "unknown",
        children: requests.flatMap(({ children }) => children),
      };
      // Their children are held already, so the standing includes them.
      const totals = gate.standing(together.session).counted;
      return question(together, progress(together.count === "unknown" ? "unknown" : 0, policy, totals));
    },

    settle({ session, id }, outcome) {
      recordOutcome(store, { session, id }, outcome);
      store.log({ type: "outcome", at: now(), session, id, outcome });
    },

    meter({ session, child, model, tokens }) {
      // A child that reached a model used something, so zero only means that the host did not say.
      const known = tokens !== "unknown" && isCount(tokens) && tokens > 0;
      if (known) store.append("profile", { type: "usage", child, tokens });
      store.log({
        type: "usage",
        at: now(),
        session,
        child,
        model: model && shorten(model, 80),
        tokens: known ? tokens : "unknown",
      });
    },

    grant(grant, session) {
      const at = now();
      if (grant === "always") {
        store.append("profile", { type: "grant", at });
        store.log({ type: "grant", at, grant });
        return;
      }
      if (session === undefined) throw new TypeError("only an `always` grant needs no session");
      if (grant !== "session" && !isCount(grant)) throw new RangeError(`cannot grant ${grant} children`);
      store.append(sessionBook(session), {
        type: "grant",
        at,
        session,
        more: grant === "session" ? undefined : grant,
      });
      store.log({ type: "grant", at, session, grant });
    },

    revoke(session) {
      store.append(session === undefined ? "profile" : sessionBook(session), { type: "revoke" });
      store.log({ type: "revoke", at: now(), session });
    },

    standing: (session) => readStanding(store, { session, id: "" }, policy, now()).standing,
  };
  return gate;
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

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}
