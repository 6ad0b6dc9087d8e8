// What the two lines share: from a call to a yes, or to the error that refuses it.
import { type Call, failure, MODE_VARIABLE, messageOf, parseMode, type Verdict } from "@gate/core";
import { handle, inventCallId, respond, shellWatch } from "@gate/node";
import { findTerminal } from "../dialog/ask.js";
import { type Delegation, host } from "../host.js";
import { createFanOuts, type FanOuts } from "./fan-outs.js";
import type { Lineage } from "./lineage.js";
import { createQuestions, type Waiting } from "./questions.js";

/** A call as OpenCode names it. The model picks `id`, and may repeat it. */
interface HostCall {
  session: string;
  id: string;
}

type Description = Pick<Delegation, "route" | "work"> & { lineage: Lineage };

export interface Guard extends Pick<FanOuts<Waiting>, "expect" | "arrived"> {
  /** Resolves if the child may start. Otherwise rejects with the refusal, which OpenCode shows the model. */
  admit(call: HostCall, describe: () => Promise<Description>): Promise<void>;
  /** The same for a call of the shell tool. A command that launches no agent always passes. */
  admitCommand(call: HostCall, route: string, command: unknown, trace: () => Promise<Lineage>): Promise<void>;
  /** Gives a call's place back, if its error shows that OpenCode started nothing. Never rejects. */
  finish(call: HostCall, error?: string): Promise<void>;
}

const LONGEST_LOOKUP = 30_000;
// Anchored, since the error of a child that did run can quote any text.
const NOTHING_STARTED =
  /^(Subagent (depth limit|denied|session not found)|Unknown agent|Invalid (model|arguments)|Model "|Permission denied|Background subagents require|The task tool was called with invalid|The user (rejected permission|has specified a rule))/;

/** `otherwise` is the audience when no terminal with gate's dialog shows the conversation. */
export function createGuard(home: string, cwd: string, otherwise: Delegation["audience"]): Guard {
  const questions = createQuestions();
  const fanOuts = createFanOuts(questions.put);
  const running = new Map<string, Call>();
  const keyOf = ({ session, id }: HostCall) => `${session} ${id}`;

  function delegationOf(id: string, { lineage: [caller, ...ancestors], ...rest }: Description): Delegation {
    const lineage: Delegation["lineage"] = [caller.id, ...ancestors.map((session) => session.id)];
    const terminal = findTerminal(home, lineage);
    const mode = [process.env[MODE_VARIABLE], terminal?.mode].find(
      (text) => parseMode(text).mode === "block",
    );
    return { ...rest, id, lineage, place: { home, cwd, mode }, audience: terminal ? "dialog" : otherwise };
  }

  async function decide(call: HostCall, describe: () => Promise<Description>): Promise<Verdict> {
    const id = inventCallId();
    let waiting: Waiting;
    fanOuts.expect(call.session, id);
    try {
      const delegation = delegationOf(id, await describe());
      waiting = { delegation, decidedAfter: questions.answered(), verdict: await respond(host, delegation) };
    } finally {
      fanOuts.arrived(call.session, id);
    }
    if (waiting.verdict.kind === "ask") await fanOuts.join(call.session, waiting);
    if (waiting.verdict.kind === "allow")
      running.set(keyOf(call), { session: waiting.delegation.lineage.at(-1) ?? call.session, id });
    return waiting.verdict;
  }

  async function enforce(call: HostCall, describe: () => Promise<Description>): Promise<void> {
    const verdict = await decide(call, describe).catch(failure);
    if (verdict.kind === "allow" || verdict.kind === "pass") return;
    throw new Error((verdict.kind === "block" ? verdict : failure("the question was not settled")).message);
  }

  return {
    expect: fanOuts.expect,
    arrived: fanOuts.arrived,

    admit: (call, describe) => enforce(call, () => promptly(describe())),

    async admitCommand(call, route, command, trace) {
      if (typeof command !== "string") return;
      const { pattern } = await shellWatch({ home, cwd });
      if (!new RegExp(pattern, "i").test(command)) return;
      const work = { kind: "shell", command } as const;
      await enforce(call, () =>
        promptly(trace()).then<Description, Description>(
          (lineage) => ({ lineage, route, work }),
          (error) => ({ lineage: [{ id: call.session }], route, work: { ...work, fault: messageOf(error) } }),
        ),
      );
    },

    async finish(hostCall, error = "") {
      const call = running.get(keyOf(hostCall));
      running.delete(keyOf(hostCall));
      if (call && NOTHING_STARTED.test(error))
        await handle({ kind: "outcome", place: { home, cwd }, call, outcome: "unused" }, host.room);
    },
  };
}

/** OpenCode puts no time limit on a hook. */
function promptly<T>(lookup: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error("OpenCode did not describe the session")),
      LONGEST_LOOKUP,
    );
    lookup.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
