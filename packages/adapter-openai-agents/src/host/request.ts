import { randomUUID } from "node:crypto";
import type { Request } from "@gate/core";
import { lineage, parseInput } from "./notes.js";
import type { AnyAgent, ToolOptions } from "./types.js";

const gated = new WeakSet<object>();

export function markGated<Tool extends object>(tool: Tool): Tool {
  gated.add(tool);
  return tool;
}

/** Throws for an agent that could start children of its own unasked. */
export function requestOf(
  agent: AnyAgent,
  { parameters, inputBuilder, runConfig, runOptions }: Partial<ToolOptions>,
  { session, route, input }: { session: string; route: string; input: string },
): Request {
  refuseUngatedTools(agent);
  const text = parameters ? undefined : Object(parseInput(input)).input;
  const goal = typeof text === "string" ? text : input;
  const model = [agent.model, runConfig?.model].find(Boolean);
  const child = {
    goal,
    brief: inputBuilder ? undefined : goal,
    model: typeof model === "string" ? model : undefined,
    steps: runOptions?.maxTurns ?? undefined,
  };
  const nested = lineage.getStore() !== undefined;
  return { session, id: randomUUID(), route, count: 1, children: [child], nested };
}

function refuseUngatedTools(child: AnyAgent): void {
  const reachable = new Set([child]);
  for (const { name, tools, handoffs } of reachable) {
    // `on` is the only public sign that a tool is an agent.
    const open = tools.find((tool) => "on" in tool && !gated.has(tool));
    if (open) throw new Error(`the agent "${name}" has the agent tool "${open.name}", which is not gated`);
    for (const next of handoffs) reachable.add("agent" in next ? next.agent : next);
  }
}
