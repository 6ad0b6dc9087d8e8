import { readStanding } from "./admit.js";
import { type Bookkeeping, keepBooks } from "./bookkeeping.js";
import { decide } from "./decide.js";
import { type Delegation, DelegationRefusedError, randomId, requestFor } from "./guard.js";
import { mergePolicy } from "./policy.js";
import { DEFAULT_ROOM } from "./preview.js";
import type { Answer, Call, Request } from "./request.js";
import { checkSettings, type GateSettings } from "./settings.js";
import { ATTENDED, type Situation, UNATTENDED } from "./situation.js";
import { createMemoryStore } from "./store.js";
import { takeTurns } from "./turns.js";
import { failure, judge, type Question, type Refusal, type Verdict, wordQuestion } from "./verdict.js";
import { progress, refusal } from "./wording.js";

export type { Verdict };

type Final = Exclude<Verdict, Question>;

/** One policy and one store, in front of any number of sessions. */
export interface Gate extends Bookkeeping {
  /**
   * Wraps a function that starts children. `describe` gets the same arguments, and says what they would
   * start. Without consent the function is not called, and the wrapper rejects with `DelegationRefusedError`.
   */
  guard<Start extends (...args: never[]) => unknown>(
    start: Start,
    describe: (...args: Parameters<Start>) => Delegation,
  ): (...args: Parameters<Start>) => Promise<Awaited<ReturnType<Start>>>;
  /** Decides, and asks where it must: one question at a time in each session. Never rejects. */
  authorize(request: Request, situation?: Situation): Promise<Final>;
  /** Decides and counts. An `ask` holds its children until `answer`, `resume` or `settle`. Never throws. */
  decide(request: Request, situation?: Situation): Verdict;
  /** Records a person's answer. Anything but one of the three words for yes is a no. */
  answer(question: { request: Call; afresh: boolean }, answer: Answer): Final;
  /**
   * `answer` for a run that was paused, perhaps in another process. The children count once, even in a store
   * that never saw the question, and a policy that now blocks them outranks a yes.
   */
  resume(question: Question, answer: Answer): Final;
  /** One preview for the pending requests of one session, which a host puts as a single question. */
  previewTogether(requests: readonly [Request, ...Request[]]): string;
}

/** Makes a gate. Throws a `TypeError` that names any setting or policy value that is not valid. */
export function createGate(settings: GateSettings = {}): Gate {
  checkSettings(settings);
  const { ask, now = Date.now, store = createMemoryStore(now), room = DEFAULT_ROOM } = settings;
  const { policy } = mergePolicy([{ source: "code", settings: settings.policy ?? {}, onlyTightens: false }]);
  const grounds = { policy, store, room };
  const inTurn = takeTurns();
  // Random, so that a yes for the session does not outlive this gate in a store on disk.
  let ownSession: string | undefined;

  function orRefuse<T>(work: () => T): T | Refusal {
    try {
      return work();
    } catch (error) {
      return failure(error, store, now());
    }
  }

  async function decideAndAsk(request: Request, situation?: Situation): Promise<Final> {
    const verdict = gate.decide(request, situation);
    if (verdict.kind !== "ask") return verdict;
    try {
      return gate.answer(verdict, (await ask?.(verdict)) ?? "deny");
    } catch (error) {
      gate.answer(verdict, "deny");
      return failure(error, store, now());
    }
  }

  const gate: Gate = {
    ...keepBooks(grounds, now),

    guard(start, describe) {
      if (typeof start !== "function" || typeof describe !== "function")
        throw new TypeError("gate: guard needs the function to gate, and one that describes its children");
      return async function (this: unknown, ...args): Promise<Awaited<ReturnType<typeof start>>> {
        ownSession ??= randomId();
        const usual = { session: ownSession, route: start.name || "guard" };
        const verdict = await orRefuse(() => gate.authorize(requestFor(describe(...args), usual)));
        if (verdict.kind === "block") throw new DelegationRefusedError(verdict);
        return await Reflect.apply(start, this, args);
      };
    },

    // A call is decided only when its turn comes, so that an answer to an earlier one can cover it.
    authorize: async (request, situation) =>
      orRefuse(() => inTurn(request.session, () => decideAndAsk(request, situation))),

    decide: (request, situation = ask ? ATTENDED : UNATTENDED) =>
      orRefuse(() => judge(request, situation, grounds, now())),

    answer: (question, answer) =>
      orRefuse((): Final => {
        const { request, afresh } = question;
        gate.settle(request, isYes(answer) ? "started" : "refused");
        if (!isYes(answer))
          return { kind: "block", reason: "denied", message: refusal("the user did not approve it") };
        if (answer !== "once" && !afresh) gate.grant(answer, request.session);
        return { kind: "allow", reason: "answer" };
      }),

    resume: (question, answer) =>
      orRefuse(() => {
        const { request } = question;
        const { held, standing } = readStanding(store, request, policy, now());
        // Deciding a held call again would count its later siblings against it.
        const stands = held && decide(request, policy, ATTENDED, standing).kind !== "block";
        const verdict = stands || !isYes(answer) ? undefined : gate.decide(request, ATTENDED);
        return verdict?.kind === "block" ? verdict : gate.answer(question, answer);
      }),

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
      const notes = progress(together.count === "unknown" ? "unknown" : 0, policy, totals);
      return wordQuestion(together, notes, grounds);
    },
  };
  return gate;
}

function isYes(answer: Answer): answer is Exclude<Answer, "deny"> {
  return answer === "once" || answer === "session" || answer === "always";
}
