import { type Answer, ATTENDED, type Gate, type Question, type Request, type Verdict } from "@gate/core";
import { interrupt, isGraphBubbleUp, task } from "@langchain/langgraph";

/** The value of an interrupt that is gate's question. Resume it with a `GateResume`. */
export interface GateInterrupt extends Pick<Question, "preview" | "afresh"> {
  type: "gate";
  id: string;
}

/** An answer that names its question, since LangGraph hands a plain resume value to every open interrupt. */
export interface GateResume {
  id: string;
  answer: Answer;
}

/**
 * Middleware runs again from its start on every resume. A `task` does not, since its result is in the
 * checkpoint. So the answer meets the very question that was put, and each is recorded once.
 */
export async function pauseForAnswer(gate: Gate, request: Request): Promise<Exclude<Verdict, Question>> {
  const verdict = await task("gate", async () => gate.decide(request, ATTENDED))();
  if (verdict.kind !== "ask") return verdict;
  try {
    const answer = awaitAnswer(verdict);
    return await task("gate", async () => gate.resume(verdict, answer))();
  } catch (error) {
    // No answer can come, as with no checkpointer, so the question must not hold its child.
    if (!isGraphBubbleUp(error)) gate.settle(request, "refused");
    throw error;
  }
}

/** Another question's answer leaves this one open. */
function awaitAnswer({ request: { id }, preview, afresh }: Question): Answer {
  for (;;) {
    const resumed = interrupt<GateInterrupt, GateResume | undefined>({ type: "gate", id, preview, afresh });
    if (typeof resumed?.id !== "string") throw new Error("its question was not resumed with { id, answer }");
    if (resumed.id === id) return resumed.answer;
  }
}
