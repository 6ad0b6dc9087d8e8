import { randomUUID } from "node:crypto";
import type { Request } from "@gate/core";
import type { ToolCallRequest } from "langchain";
import { lineage } from "./lineage.js";

/** The tools that start or wake a child, each with the argument that holds its whole brief. */
export const ROUTES = new Map([
  ["task", "description"],
  ["start_async_task", "description"],
  ["update_async_task", "message"],
]);

export function requestOf({ toolCall, runtime, state }: ToolCallRequest): Request {
  const { thread_id, checkpoint_ns, ls_agent_type } = runtime.configurable ?? {};
  const parent = lineage.getStore();
  const text = toolCall.args?.[ROUTES.get(toolCall.name) ?? ""];
  const brief = typeof text === "string" ? text : "";
  const woken = toolCall.name === "update_async_task";
  // The model picks the call's id, and may repeat it. LangGraph picks the step's, which a resume keeps.
  const step = String(checkpoint_ns || randomUUID())
    .split("|")
    .at(-1);
  return {
    session: parent?.session ?? String(thread_id ?? state.messages[0]?.id ?? ""),
    id: `${step} ${toolCall.id}`,
    route: toolCall.name,
    count: 1,
    // A follow-up is not all that its child has been told.
    children: [{ goal: brief, brief: woken ? undefined : brief, woken }],
    nested: parent !== undefined || ls_agent_type === "subagent",
  };
}
