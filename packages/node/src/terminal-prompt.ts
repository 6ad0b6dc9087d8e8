import { isCancel, select } from "@clack/prompts";
import type { Answer, Question } from "@gate/core";

const ONCE = { value: "once", label: "Allow once" } as const;
const GRANTS = [
  { value: "session", label: "Allow for this session" },
  { value: "always", label: "Always allow" },
] as const;
const DENY = { value: "deny", label: "Deny" } as const;

// A process has one terminal, however many gates and sessions share it.
let screenIsFree: Promise<unknown> = Promise.resolve();

/**
 * An `ask` for `createGate` that puts each question in the terminal. Esc and Ctrl-C deny. With no terminal it
 * is undefined, which tells the gate that nobody is there.
 */
export function terminalPrompt(): typeof ask | undefined {
  return process.stdin.isTTY && process.stdout.isTTY ? ask : undefined;
}

async function ask({ preview, afresh }: Pick<Question, "preview" | "afresh">): Promise<Answer> {
  const options = [ONCE, ...(afresh ? [] : GRANTS), DENY];
  // It starts on Deny, so that an Enter meant for something else starts nothing.
  const put = () => select<Answer>({ message: preview, options, initialValue: "deny" });
  const turn = screenIsFree.then(put, put);
  screenIsFree = turn;
  const answer = await turn;
  return isCancel(answer) ? "deny" : answer;
}
