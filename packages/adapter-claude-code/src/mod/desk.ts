// Makes one question of the children that are requested together.
import { type Answer, failure, type Question, type Verdict } from "@gate/core";
import type { Message } from "../host/serve-mod.js";

/** What one handler can do. Each brings its own, since Claude Code times a handler by its own calls. */
export interface Ports {
  /** Never rejects. A core that cannot run gives a refusal. */
  core(message: Message): Promise<Verdict>;
  ask(question: string, labels: string[]): Promise<string>;
  nap(seconds: number): Promise<unknown>;
  /** The person has interrupted the turn. */
  aborted(): boolean;
}

interface Applicant {
  request: Extract<Message, { step: "request" | "shell" }>;
  /** Its place in the list of goals. */
  order: number;
  /** Children that share a run are refused together, however late they come. */
  run?: string;
  /** More children of the same message are on their way. */
  siblingsDue(): boolean;
}

export type Decided = Exclude<Verdict, Question>;
export type Desk = ReturnType<typeof createDesk>;
type Member = Applicant & { question: Question };

const ANSWERS = new Map<string, Answer>([
  ["Allow once", "once"],
  ["Allow for this session", "session"],
  ["Always allow", "always"],
  ["Deny", "deny"],
]);
const AFRESH = ["Allow once", "Deny"];

export function createDesk() {
  const deniedRuns = new Map<string | undefined, Decided>();
  let deciding = 0;
  let group: { members: Member[]; asking: boolean; verdict: Promise<Decided> } | undefined;

  async function admit(ports: Ports, applicant: Applicant): Promise<Decided> {
    // The answer to an open question may be a grant, so a latecomer is decided after it.
    while (group?.asking) await awaitFreely(ports, group.verdict);
    const denial = deniedRuns.get(applicant.run);
    if (denial) return denial;

    deciding++;
    const verdict = await ports.core(applicant.request);
    deciding--;
    if (verdict.kind !== "ask") return verdict;

    const member = { ...applicant, question: verdict };
    if (group) {
      group.members.push(member);
      return awaitFreely(ports, group.verdict);
    }
    const members: [Member, ...Member[]] = [member];
    group = { members, asking: false, verdict: lead(ports, members) };
    return group.verdict;
  }

  async function lead(ports: Ports, members: [Member, ...Member[]]): Promise<Decided> {
    const questions = () => members.map(({ question }) => question) as [Question, ...Question[]];
    let answer: Answer = "deny";
    let fault: Decided | undefined;
    try {
      for (let seen = 0; !ports.aborted() && isGrowing(members, seen); await ports.nap(0.25)) {
        seen = members.length;
      }
      if (group) group.asking = true;
      members.sort((a, b) => a.order - b.order);
      const merged = await ports.core({ step: "merge", questions: questions() });
      if (merged.kind !== "ask") fault = merged;
      else if (!ports.aborted()) answer = await put(ports, merged);
    } catch (error) {
      fault = failure(error);
    }
    if (group) group.asking = true;
    const recorded = await ports.core({ step: "answer", questions: questions(), answer });
    const verdict = fault ?? (recorded as Decided);
    for (const { run } of members) if (run && verdict.kind === "block") deniedRuns.set(run, verdict);
    group = undefined;
    return verdict;
  }

  function isGrowing(members: Member[], seen: number): boolean {
    return members.length > seen || deciding > 0 || members.some((member) => member.siblingsDue());
  }

  return { admit };
}

/** Esc rejects and free text comes back as it was typed. Only a label that was offered is a yes. */
async function put(ports: Ports, { preview, afresh }: Question): Promise<Answer> {
  const labels = afresh ? AFRESH : [...ANSWERS.keys()];
  const label = await ports.ask(preview, labels).catch(() => "");
  return (labels.includes(label) && ANSWERS.get(label)) || "deny";
}

/** A handler that merely waits is ended after 10 s. Its clock stops only while it has a call in flight. */
export async function awaitFreely<T>(ports: Pick<Ports, "nap">, promise: Promise<T>): Promise<T> {
  const settled = promise.then((value) => ({ value }));
  for (;;) {
    const result = await Promise.race([settled, ports.nap(5).then(() => undefined)]);
    if (result) return result.value;
  }
}
