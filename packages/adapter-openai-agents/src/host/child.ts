import { AsyncLocalStorage } from "node:async_hooks";
import type { Gate, Request, Usage } from "@gate/core";
import type { ModelResponse, RunErrorHandler } from "@openai/agents";
import { lineage, type Notes } from "./notes.js";
import type { AnyAgent, Tool, ToolOptions } from "./types.js";

type Start = (
  request: Request,
  notes: Notes,
  call: Parameters<Tool["invoke"]>,
) => Promise<{ output: unknown; paused: boolean }>;

const running = new AsyncLocalStorage<{ tokens: Usage["tokens"]; paused: boolean }>();

/** The SDK's own agent tool, and a way to start it that records what the child used. */
export function watchedTool(
  gate: Gate,
  agent: AnyAgent,
  options: Partial<ToolOptions>,
): { tool: Tool; start: Start } {
  const { customOutputExtractor, runOptions } = options;
  // A child that runs out of turns gives no result, and is the one that costs most.
  const maxTurns: RunErrorHandler<unknown, AnyAgent> = (input) => {
    observe(input.runData.rawResponses, false);
    return (runOptions?.errorHandlers?.maxTurns ?? runOptions?.errorHandlers?.default)?.(input);
  };
  const tool: Tool = agent.asTool({
    ...(options as ToolOptions),
    runOptions: { ...runOptions, errorHandlers: { ...runOptions?.errorHandlers, maxTurns } },
    // The context's usage is shared with the parent and the siblings. Only the result has the child's own.
    customOutputExtractor(result) {
      const paused = result.interruptions.length > 0;
      observe(result.rawResponses, paused);
      if (customOutputExtractor) return customOutputExtractor(result);
      const output = paused ? "" : (result.finalOutput ?? "");
      return agent.outputType === "text" || output === "" ? String(output) : JSON.stringify(output);
    },
  });
  const { invoke } = tool;

  const start: Start = async ({ session, id, children }, notes, call) => {
    const child = { tokens: "unknown" as Usage["tokens"], paused: false };
    try {
      const output = await lineage.run({ session, notes }, () => running.run(child, () => invoke(...call)));
      return { output, paused: child.paused };
    } finally {
      try {
        gate.meter({ session, child: id, model: children[0]?.model, tokens: child.tokens });
      } catch {
        // A result that was paid for is kept. The next decision reports the store's fault.
      }
    }
  };

  return { tool, start };
}

function observe(responses: ModelResponse[], paused: boolean): void {
  const tokens = responses.reduce((sum, { usage }) => sum + usage.totalTokens, 0);
  Object.assign(running.getStore() ?? {}, { tokens, paused });
}
