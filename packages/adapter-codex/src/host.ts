import { failure, type Host, type HostEvent, MODE_VARIABLE, type Verdict } from "@gate/core";
import { inventCallId, parseEvent } from "@gate/node";
import { childOf } from "./host/child.js";
import { eventSchema, isDelegation, toolSchema } from "./host/event.js";
import { codexHome } from "./host/home.js";
import { postQuestion, type Ticket } from "./host/questions.js";
import { situationOf } from "./host/situation.js";

/** What `gate.sh` reads. After `wait` comes the ticket of a question that is open. */
export type Reply = "allow" | `refuse ${string}` | `wait ${string}`;

export const host: Host<Reply> = {
  room: { length: 400 },

  async translate(input) {
    if (!isDelegation(parseEvent(toolSchema, input).tool_name)) return { kind: "idle" };
    const event = parseEvent(eventSchema, input);
    const place = { home: codexHome(), cwd: event.cwd, mode: process.env[MODE_VARIABLE] };
    const request = {
      session: event.session_id,
      // The model picks `tool_use_id`. The turn tells the server which questions are its own.
      id: `${event.turn_id}.${inventCallId()}`,
      route: event.tool_name,
      count: 1,
      children: [await childOf(event, place)],
      nested: event.agent_id !== undefined,
    };
    return { kind: "request", place, request, situation: situationOf(event) };
  },

  reply: (verdict, { event }) => replyTo(verdict, event),
};

export function waitFor(ticket: Ticket): Reply {
  return `wait ${JSON.stringify(ticket)}`;
}

function replyTo(verdict: Verdict, event?: HostEvent): Reply {
  if (verdict.kind === "block") return `refuse ${verdict.message}`;
  if (verdict.kind !== "ask") return "allow";
  try {
    if (event?.kind !== "request") throw new Error("its question belongs to no request");
    return waitFor(postQuestion(event.place, verdict));
  } catch (error) {
    return replyTo(failure(error));
  }
}
