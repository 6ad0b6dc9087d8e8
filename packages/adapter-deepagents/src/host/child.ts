import type { Gate, Request, Usage } from "@gate/core";
import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { AIMessage, type BaseMessage, HumanMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";
import { mergeConfigs, type Runnable, type RunnableConfig } from "@langchain/core/runnables";
import type { ToolCallRequest } from "langchain";
import { lineage } from "./lineage.js";
import { ROUTES } from "./request.js";

/** Children do not inherit middleware, so one that can delegate and was given none is stopped. */
export class UngatedDelegation extends Error {
  override message = "the subagent tried to delegate, and has no gateMiddleware of its own";

  /** Each layer of middleware may wrap an error in its own. */
  static behind(error: unknown): UngatedDelegation | undefined {
    if (error instanceof UngatedDelegation) return error;
    return error instanceof Error ? UngatedDelegation.behind(error.cause) : undefined;
  }
}

/** Runs a call that has its yes, and watches the child through callbacks, which children do inherit. */
export async function runChild<Call extends Pick<ToolCallRequest, "tool">, Result>(
  gate: Gate,
  request: Request,
  call: Call,
  handler: (call: Call) => Promise<Result> | Result,
) {
  const child: Usage = { session: request.session, child: request.id, tokens: "unknown" };
  const tool = call.tool && withCallback(call.tool as Runnable, watch(child));
  try {
    return await lineage.run(child, () => handler({ ...call, tool }));
  } finally {
    try {
      gate.meter(child);
    } catch {
      // The child's work must not be lost. A broken store blocks the next delegation, with the cause.
    }
  }
}

function watch(child: Usage): BaseCallbackHandler {
  // A gated grandchild has a watcher of its own.
  const isOwn = () => lineage.getStore() === child;
  let toolRun: string | undefined;
  const watcher = BaseCallbackHandler.fromMethods({
    handleToolStart(_tool, _input, runId, _parent, _tags, _metadata, name = "") {
      toolRun ??= runId;
      if (isOwn() && runId !== toolRun && ROUTES.has(name)) throw new UngatedDelegation();
    },
    handleChatModelStart(_model, [messages = []], _run, _parent, _extra, _tags, metadata) {
      if (!isOwn() || child.tokens !== "unknown") return;
      if (typeof metadata?.ls_model_name === "string") child.model = metadata.ls_model_name;
      // A child that resumes has replies from before its pause.
      child.tokens = tokensOf(messages.slice(messages.findLastIndex(HumanMessage.isInstance) + 1));
    },
    handleLLMEnd({ generations }) {
      const reply = (generations[0]?.[0] as ChatGeneration | undefined)?.message;
      if (isOwn() && reply && child.tokens !== "unknown") child.tokens += tokensOf([reply]);
    },
  });
  return Object.assign(watcher, { name: `gate ${child.child}`, awaitHandlers: true, raiseError: true });
}

function tokensOf(messages: BaseMessage[]): number {
  const replies = messages.filter((message) => AIMessage.isInstance(message));
  return replies.reduce((sum, { usage_metadata }) => sum + (usage_metadata?.total_tokens ?? 0), 0);
}

/** Unlike `withConfig`, this keeps the tool's name and schema for the middleware that comes after. */
function withCallback(tool: Runnable, callback: BaseCallbackHandler): unknown {
  const invoke = (input: unknown, config?: RunnableConfig) =>
    tool.invoke(input, mergeConfigs(config, { callbacks: [callback] }));
  return Object.assign(Object.create(tool), { invoke });
}
