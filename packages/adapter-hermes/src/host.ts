import { type Host, ruleKey } from "@gate/core";
import { parseEvent } from "@gate/node";
import { RULE_KEY } from "./facts.js";
import { eventSchema } from "./host/event.js";
import { placeOf } from "./host/place.js";
import { childrenOf } from "./host/routes.js";
import { situationOf } from "./host/situation.js";

/** What the shim returns from `pre_tool_call`. To Hermes `approve` means ask a person, and null means go on. */
export type Directive =
  { action: "block"; message: string } | { action: "approve"; message: string; rule_key: string } | null;

export const host: Host<{ directive: Directive; warnings: string[] }> = {
  // A newline breaks the terminal's frame, and Discord cuts a reason at 300 characters.
  room: { length: 299, oneLine: true },

  async translate(input) {
    const event = parseEvent(eventSchema, input);
    if (event.event === "ping") return { kind: "idle" };
    const call = { session: event.session, id: event.id };
    const place = await placeOf(event.place);
    if (event.event === "outcome") return { kind: "outcome", place, call, outcome: event.outcome };
    if (event.event === "usage") {
      const { session, id: child, model, tokens } = event;
      return {
        kind: "usage",
        place,
        usage: { session, child, model: model ?? undefined, tokens: tokens ?? "unknown" },
      };
    }
    const routed = { ...call, route: event.tool, nested: event.nested };
    const situation = situationOf(event);
    if (event.tool === "terminal")
      return { kind: "shell", place, call: routed, command: String(event.args.command), situation };
    return { kind: "request", place, request: { ...routed, ...childrenOf(event) }, situation };
  },

  reply(verdict, { warnings }) {
    if (verdict.kind === "block")
      return { directive: { action: "block", message: verdict.message }, warnings };
    if (verdict.kind !== "ask") return { directive: null, warnings };
    const key = ruleKey(RULE_KEY, { id: verdict.request.id, afresh: verdict.afresh });
    return { directive: { action: "approve", message: verdict.preview, rule_key: key }, warnings };
  },
};
