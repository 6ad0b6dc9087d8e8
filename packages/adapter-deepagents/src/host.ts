import { randomUUID } from "node:crypto";
import { failure, type Gate } from "@gate/core";
import { isGraphBubbleUp } from "@langchain/langgraph";
import { type AgentMiddleware, createMiddleware, ToolMessage } from "langchain";
import QuickLRU from "quick-lru";
import { runChild, UngatedDelegation } from "./host/child.js";
import { pauseForAnswer } from "./host/pause.js";
import { ROUTES, requestOf } from "./host/request.js";

export type { GateInterrupt, GateResume } from "./host/pause.js";

const FAILURES_REMEMBERED = 10_000;

/** What `gateMiddleware` takes. */
export interface GateMiddlewareSettings {
  /** Puts each question through LangGraph's `interrupt`, instead of the gate's `ask`. It needs a checkpointer. */
  pause?: boolean;
}

/** Middleware that takes every delegation of an agent through a gate. A refusal is the tool's result. */
export function gateMiddleware(gate: Gate, { pause = false }: GateMiddlewareSettings = {}): AgentMiddleware {
  if (typeof gate?.authorize !== "function")
    throw new TypeError("gate: gateMiddleware needs the result of createGate");

  // A call keeps its yes through a resume, but not once its child has run and failed.
  const failed = new QuickLRU<string, true>({ maxSize: FAILURES_REMEMBERED });

  return createMiddleware({
    name: "GateMiddleware",
    async wrapToolCall(call, handler) {
      const { name, id = "" } = call.toolCall;
      if (!ROUTES.has(name)) return handler(call);
      const refuse = ({ message }: { message: string }) =>
        new ToolMessage({ content: message, name, tool_call_id: id, status: "error" });

      const first = requestOf(call);
      const isRetry = failed.has(first.id);
      const request = isRetry ? { ...first, id: randomUUID() } : first;
      try {
        // A retry cannot pause, since its resume would run the earlier attempts again.
        const verdict = await (pause && !isRetry ? pauseForAnswer(gate, request) : gate.authorize(request));
        if (verdict.kind === "block") return refuse(verdict);
      } catch (error) {
        if (isGraphBubbleUp(error)) throw error;
        return refuse(failure(error));
      }

      try {
        return await runChild(gate, request, call, handler);
      } catch (error) {
        const ungated = UngatedDelegation.behind(error);
        if (ungated) return refuse(failure(ungated));
        if (!isGraphBubbleUp(error)) failed.set(first.id, true);
        throw error;
      }
    },
  });
}
