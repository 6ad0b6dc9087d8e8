// OpenClaw reports each attempt of each turn by itself, and a child that is woken has several turns.
import type { HostEvent } from "@gate/core";
import { inventCallId, parseEvent } from "@gate/node";
import * as v from "valibot";
import type { PluginApi } from "./api.js";
import { conversationOf } from "./conversation.js";

const count = v.optional(v.number(), 0);
const outputSchema = v.object({
  event: v.object({
    provider: v.string(),
    model: v.string(),
    usage: v.optional(v.object({ input: count, output: count, cacheRead: count, cacheWrite: count }), {}),
  }),
  context: v.object({ agentId: v.optional(v.string()), sessionKey: v.optional(v.string()) }),
});

type Totals = Map<string, { child: string; tokens: number }>;

const CHILDREN_KEPT = 1000;
// Every copy of the plugin in the process adds to the same totals.
const TOTALS = Symbol.for("delegation-gate.totals");
const shared: typeof globalThis & { [TOTALS]?: Totals } = globalThis;

export function usageEvent(api: PluginApi, input: { event: unknown; context: unknown }): HostEvent {
  const { event, context } = parseEvent(outputSchema, input);
  const { agentId, sessionKey } = context;
  if (!sessionKey) return { kind: "idle" };
  const { session, nested, place } = conversationOf(api, { agentId, sessionKey });
  if (!nested) return { kind: "idle" };
  const total = add(
    sessionKey,
    Object.values(event.usage).reduce((sum, tokens) => sum + tokens),
  );
  return { kind: "usage", place, usage: { session, model: `${event.provider}/${event.model}`, ...total } };
}

function add(sessionKey: string, more: number) {
  shared[TOTALS] ??= new Map();
  const totals = shared[TOTALS];
  // A total that was forgotten, as by a restart, starts under a new name, and so does not replace the logged one.
  const { child, tokens } = totals.get(sessionKey) ?? { child: `${sessionKey} ${inventCallId()}`, tokens: 0 };
  const total = { child, tokens: tokens + more };
  totals.delete(sessionKey);
  totals.set(sessionKey, total);
  const [oldest = ""] = totals.keys();
  if (totals.size > CHILDREN_KEPT) totals.delete(oldest);
  return total;
}
