import type { Answer, Host, Room } from "@gate/core";
import { inRange } from "@gate/detect";
import { handle, inventCallId, parseEvent } from "@gate/node";
import { LONG_QUESTIONS } from "./facts.js";
import { configOf, type PluginApi, type ToolEvent } from "./host/api.js";
import { conversationOf } from "./host/conversation.js";
import { callPrefix, toolCallSchema } from "./host/event.js";
import { defaultModel, ROUTES } from "./host/routes.js";
import { commandOf, shellEvent } from "./host/shell.js";
import { situationOf } from "./host/situation.js";
import { text } from "./values.js";

/** What `before_tool_call` returns. Nothing means go on, under the user's other rules. */
type Directive =
  | { block: true; blockReason: string }
  | {
      requireApproval: {
        title: string;
        description: string;
        allowedDecisions: string[];
        timeoutMs: number;
        onResolution(decision: string): Promise<void>;
      };
    }
  | undefined;

const ANSWERS = new Map<string, Answer>([
  ["allow-once", "once"],
  ["allow-always", "always"],
]);
// Shorter than the ten minutes for which the ledger holds the children of a question.
const PATIENCE = 5 * 60_000;
// OpenClaw spells each of these out in eight characters, and then rejects a question that has grown too long.
const SPELT_OUT = /\u200c|\u200d|[\u115f\u1160\u3164\uffa0]/g;

/** A little under OpenClaw's limit, which it applies after its own masking of secrets. */
export function roomOf(version: string | undefined): Room {
  return { length: inRange(version, LONG_QUESTIONS) === "yes" ? 480 : 240 };
}

export const host: Host<Directive> = {
  room: roomOf(undefined),

  translate(input) {
    const given: { api: PluginApi; event?: ToolEvent } = Object(input);
    const command = given.event && commandOf(given.event);
    if (command) return shellEvent(given, command);

    const { api, event, context } = parseEvent(toolCallSchema, input);
    const found = ROUTES.get(event.toolName)?.(event.params);
    if (!found) return { kind: "idle" };

    const conversation = conversationOf(api, context);
    const { session, nested, place } = conversation;
    const children = found.children.map((child) =>
      event.toolName !== "sessions_spawn" || child.model || child.external
        ? child
        : { ...child, ...defaultModel(configOf(api), conversation, text(event.params.agentId)) },
    );
    const id = callPrefix(context) + inventCallId();
    return {
      kind: "request",
      place,
      request: { session, id, route: event.toolName, nested, count: found.count, children },
      situation: situationOf(context, conversation, api.runtime.version),
    };
  },

  reply(verdict, { event }) {
    if (verdict.kind === "block") return { block: true, blockReason: verdict.message };
    if (verdict.kind !== "ask" || !event || event.kind === "idle") return undefined;
    const { request: call, afresh, preview } = verdict;
    return {
      requireApproval: {
        title: "Allow this delegation?",
        description: preview.replace(SPELT_OUT, ""),
        allowedDecisions: afresh ? ["allow-once", "deny"] : ["allow-once", "allow-always", "deny"],
        timeoutMs: PATIENCE,
        // OpenClaw forgets "always", so the ledger keeps it.
        async onResolution(decision) {
          const answer = ANSWERS.get(decision) ?? "deny";
          const { verdict } = await handle(
            { kind: "answer", place: event.place, call, afresh, answer },
            host.room,
          );
          // It is too late to stop the call, but OpenClaw logs this.
          if (verdict.kind === "block" && verdict.reason === "failure")
            throw new Error(`gate could not record the answer in ${event.place.home}`);
        },
      },
    };
  },
};
