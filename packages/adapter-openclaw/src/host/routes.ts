import type { Child, Request } from "@gate/core";
import { at, type Fields, text } from "../values.js";
import { automation } from "./automations.js";
import { CHILD_KEY } from "./conversation.js";

export type Children = Pick<Request, "count" | "children">;

/** Gives nothing for a call that is known to start and wake nothing. */
type Route = (params: Fields) => Children | undefined;

const one = (child: Child): Children => ({ count: 1, children: [child] });

/** Tool Search and Code Mode call the hook again for the tool inside, so their own tools are not here. */
export const ROUTES = new Map<string, Route>([
  ["sessions_spawn", spawn],
  ["sessions_send", send],
  ["automations", automation],
  // The names and actions of older releases.
  ["cron", automation],
  ["subagents", (params) => (text(params.action) === "steer" ? send(params, params.target) : undefined)],
]);

function spawn({ task, model, runtime, agentId, context, attachments, resumeSessionId }: Fields): Children {
  return one({
    goal: text(task) ?? "",
    brief: [attachments, resumeSessionId].flat().some(Boolean) ? undefined : text(task),
    model: text(model),
    external: text(runtime) === "acp" ? (text(agentId) ?? "ACP") : undefined,
    forked: text(context) === "fork",
  });
}

function send(params: Fields, steered?: unknown): Children | undefined {
  if (params.mode === "notify" && !steered) return undefined;
  const first = (...values: unknown[]) => values.map(text).find(Boolean);
  const to = first(steered, params.sessionKey, params.label, params.agentId) ?? "another session";
  const message = first(params.message, params.SendMessage, params.content, params.text);
  return one({ goal: `Message to ${to}: ${message ?? ""}`, woken: Boolean(steered) || CHILD_KEY.test(to) });
}

/** The model of a native child whose call names none, in OpenClaw's order of precedence. */
export function defaultModel(
  config: unknown,
  caller: { agentId: string; model?: string },
  agentId = caller.agentId,
): Pick<Child, "model" | "inherited"> {
  const listed = at(config, "agents", "list");
  const agent = Array.isArray(listed) ? listed.find((entry) => at(entry, "id") === agentId) : undefined;
  const layers = [at(config, "agents", "entries", agentId) ?? agent, at(config, "agents", "defaults")];
  const configured = (...path: string[]) =>
    layers.map((layer) => text(at(layer, ...path)) ?? text(at(layer, ...path, "primary"))).find(Boolean);

  const pinned = configured("subagents", "model");
  if (pinned || agentId !== caller.agentId) return { model: pinned ?? configured("model") };
  return { model: caller.model ?? configured("model"), inherited: true };
}
