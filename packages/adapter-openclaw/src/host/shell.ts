// Agents launched through the shell tool. No fault in here may stop an ordinary command.
import { type HostEvent, messageOf, UNATTENDED } from "@gate/core";
import { inventCallId, parseEvent } from "@gate/node";
import { at, text } from "../values.js";
import type { PluginApi, ToolEvent } from "./api.js";
import { conversationOf, placeOf } from "./conversation.js";
import { callPrefix, toolCallSchema } from "./event.js";
import { situationOf } from "./situation.js";

/** Code Mode's tool has the same name, and its `command` is JavaScript. */
export function commandOf({ toolName, toolKind, params }: ToolEvent): string | undefined {
  return toolName === "exec" && toolKind !== "code_mode_exec" ? text(at(params, "command")) : undefined;
}

export function shellEvent(input: { api: PluginApi }, command: string): HostEvent {
  const [route, id] = ["exec", inventCallId()];
  try {
    const { api, context } = parseEvent(toolCallSchema, input);
    const conversation = conversationOf(api, context);
    const { place, session, nested } = conversation;
    const call = { session, id: callPrefix(context) + id, route, nested };
    return {
      kind: "shell",
      place,
      call,
      command,
      situation: situationOf(context, conversation, api.runtime.version),
    };
  } catch (error) {
    // A launch that cannot be counted against its conversation is refused.
    const downgrade = { cause: messageOf(error), remedy: "The user can run the command themselves" };
    const call = { session: "unknown", id, route };
    return {
      kind: "shell",
      place: placeOf(input.api),
      call,
      command,
      situation: { ...UNATTENDED, downgrade },
    };
  }
}
