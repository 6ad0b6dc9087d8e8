// Turns the asks of one fan-out into one dialog, and its answer into a verdict for each.
import { type Answer, createGate, failure, type Question, type Verdict } from "@gate/core";
import { handle, loadPolicy, openLedger, respond } from "@gate/node";
import { ask, findTerminal } from "../dialog/ask.js";
import { type Delegation, host } from "../host.js";

/** A call that waits for a person. `verdict` is replaced as it moves on. */
export interface Waiting {
  delegation: Delegation;
  verdict: Verdict;
  /** How many dialogs had been answered when it was decided. */
  decidedAfter: number;
}

type Asking = Waiting & { verdict: Question };

interface Questions {
  answered(): number;
  put(fanOut: [Waiting, ...Waiting[]]): Promise<void>;
}

export function createQuestions(): Questions {
  const queues = new Map<string | undefined, Promise<void>>();
  let answered = 0;

  async function put(fanOut: Waiting[]): Promise<void> {
    // An answer to another fan-out may have granted these, or used up the limit.
    for (const call of fanOut)
      if (call.decidedAfter !== answered) call.verdict = await respond(host, call.delegation);
    const [first, ...rest] = fanOut.filter((call): call is Asking => call.verdict.kind === "ask");
    if (!first) return;

    const asking = [first, ...rest];
    const afresh = asking.some(({ verdict }) => verdict.afresh);
    const { answer, fault } = await show(first, rest, afresh).then(
      (answer) => ({ answer, fault: undefined }),
      (error) => ({ answer: "deny" as const, fault: failure(error) }),
    );
    for (const call of asking) {
      const { place } = call.delegation;
      // One grant is enough.
      const own = call === first || answer === "deny" ? answer : "once";
      const event = { kind: "answer", place, call: call.verdict.request, afresh, answer: own } as const;
      const { verdict } = await handle(event, host.room);
      Object.assign(call, { verdict: fault ?? verdict });
    }
    answered++;
  }

  return {
    answered: () => answered,
    // One conversation's dialogs take turns, whichever of its children they come from.
    async put(fanOut) {
      const root = fanOut[0].delegation.lineage.at(-1);
      const turn = Promise.resolve(queues.get(root)).then(() => put(fanOut));
      queues.set(root, turn);
      await turn;
      if (queues.get(root) === turn) queues.delete(root);
    },
  };
}

async function show({ delegation, verdict }: Asking, rest: Asking[], afresh: boolean): Promise<Answer> {
  const { place, lineage } = delegation;
  const { policy } = await loadPolicy(place);
  const gate = createGate({ policy, store: openLedger(place.home), room: host.room });
  const preview = gate.previewTogether([verdict.request, ...rest.map((call) => call.verdict.request)]);
  const terminal = findTerminal(place.home, lineage);
  return terminal ? ask(terminal, { preview, afresh }) : "deny";
}
