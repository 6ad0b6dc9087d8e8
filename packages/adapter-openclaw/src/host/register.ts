// OpenClaw evaluates the plugin several times in one process, so all that decides is in the ledger.
import { messageOf } from "@gate/core";
import { handle, openLedger, parseEvent, respond, runChatCommand } from "@gate/node";
import { host, roomOf } from "../host.js";
import { at } from "../values.js";
import type { CommandContext, PluginApi } from "./api.js";
import { conversationOf, placeOf } from "./conversation.js";
import { callPrefix, toolCallSchema } from "./event.js";
import { ROUTES } from "./routes.js";
import { commandOf } from "./shell.js";
import { usageEvent } from "./usage.js";

// Of several plugins' questions, OpenClaw shows only the first.
const EARLY = { priority: 1000 };

export function register(api: PluginApi): void {
  const sized = { ...host, room: roomOf(api.runtime?.version) };
  api.on(
    "before_tool_call",
    (event, context) =>
      ROUTES.has(event.toolName) || commandOf(event) ? respond(sized, { api, event, context }) : undefined,
    EARLY,
  );
  try {
    api.on("after_tool_call", (event, context) =>
      ROUTES.has(event.toolName) && at(event.result, "details", "status") === "forbidden"
        ? giveBack({ api, event, context })
        : undefined,
    );
    // OpenClaw does not wait for this hook, and only logs its errors.
    api.on("llm_output", (event, context) => handle(usageEvent(api, { event, context }), host.room));
    api.registerCommand({
      name: "gate",
      description: "Show, grant or revoke consent to start subagents",
      acceptsArgs: true,
      requireAuth: true,
      // A grant is an approval given ahead, so it takes the same right.
      requiredScopes: ["operator.approvals"],
      handler: async (context) => ({ text: await command(api, context) }),
    });
  } catch (error) {
    // Were this thrown, OpenClaw would drop the hook above as well.
    api.logger.warn(`gate could not add all its hooks and /gate: ${messageOf(error)}`);
  }
}

/** OpenClaw's own limits refused a child that gate had counted. */
async function giveBack(input: unknown): Promise<void> {
  const { api, context } = parseEvent(toolCallSchema, input);
  const { session, place } = conversationOf(api, context);
  const { claims } = openLedger(place.home).read(`session:${session}`);
  const id = claims.findLast((claim) => claim.id.startsWith(callPrefix(context)))?.id;
  if (id) await handle({ kind: "outcome", place, call: { session, id }, outcome: "unused" }, host.room);
}

function command(api: PluginApi, { args = "", agentId, sessionKey, sessionId }: CommandContext) {
  const chat =
    sessionKey && sessionId
      ? conversationOf(api, { agentId, sessionKey, sessionId })
      : { place: placeOf(api, agentId ?? "main") };
  return runChatCommand(args, chat);
}
