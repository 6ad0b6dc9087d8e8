import { confirm, isCancel } from "@clack/prompts";

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** The answer to a question. Esc or Ctrl-C ends the command. */
export async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (isCancel(answer)) throw new Error("Cancelled. Nothing was changed.");
  return answer as Exclude<T, symbol>;
}

export async function requireYes(message: string, initialValue: boolean): Promise<void> {
  if (!(await answerTo(confirm({ message, initialValue })))) throw new Error("Nothing was changed.");
}
