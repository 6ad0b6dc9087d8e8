import { type Answer, ATTENDED, type Gate, type Question, type Request, type Verdict } from "@gate/core";
import { interrupt, isGraphBubbleUp, task } from "@langchain/langgraph";

/** The value of an interrupt that is gate's question. Resume it with an `Answer`; anything else denies. */
export interface GateInterrupt extends Pick<Question, "preview" | "afresh"> {
  type: "gate";
}

/**
 * Middleware runs again from its start on every resume. A `task` does not, since its result is in the
 * checkpoint. So the answer meets the very question that was put, and each is recorded once.
 */
export async function pauseForAnswer(gate: Gate, request: Request): Promise<Exclude<Verdict, Question>> {
  const verdict = await task("gate", async () => gate.decide(request, ATTENDED))();
  if (verdict.kind !== "ask") return verdict;
  const { preview, afresh } = verdict;
  try {
    const answer = interrupt<GateInterrupt, Answer>({ type: "gate", preview, afresh });
    return await task("gate", async () => gate.resume(verdict, answer))();
  } catch (error) {
    // With no checkpointer no answer can come, so the question must not hold its child.
    if (!isGraphBubbleUp(error)) gate.settle(request, "refused");
    throw error;
  }
}
