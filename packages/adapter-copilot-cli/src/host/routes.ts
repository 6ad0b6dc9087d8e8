import type { Request } from "@gate/core";
import type { Args } from "./event.js";

type Children = Pick<Request, "count" | "children">;

export const ROUTES = new Map<string, (args: Args) => Children>([
  ["task", start],
  ["write_agent", wake],
]);

function start({ prompt, description, model }: Args): Children {
  const brief = text(prompt);
  return { count: 1, children: [{ goal: brief ?? text(description) ?? "", brief, model: text(model) }] };
}

/** A message starts another turn in each agent that it reaches. A `scope` does not say how many that is. */
function wake({ message, agent_id, agent_ids, scope }: Args): Children {
  const named = new Set([agent_id, agent_ids].flat().filter(text)).size;
  const goal = `Carry on: ${text(message) ?? ""}`;
  return { count: scope || named === 0 ? "unknown" : named, children: [{ goal, woken: true }] };
}

function text(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
