import { fact, type Host, MODE_VARIABLE } from "@gate/core";
import { parseEvent, runHook } from "@gate/node";
import * as v from "valibot";

const eventSchema = v.object({
  event: v.picklist(["delegate", "answered"]),
  home: v.string(),
  cwd: v.string(),
  session: v.string(),
  call: v.string(),
  goals: v.array(v.string()),
  depth: v.number(),
  interactive: v.boolean(),
  approved: v.optional(v.boolean()),
});

const host: Host<{ decision: "deny" | "ask"; reason: string } | undefined> = {
  room: { length: 600 },

  translate(input) {
    const event = parseEvent(eventSchema, input);
    const place = { home: event.home, cwd: event.cwd, mode: process.env[MODE_VARIABLE] };
    const call = { session: event.session, id: event.call };
    if (event.event === "answered")
      return { kind: "outcome", place, call, outcome: event.approved ? "started" : "refused" };

    const children = event.goals.map((goal) => ({ goal, brief: goal }));
    const attended = fact(event.interactive);
    return {
      kind: "request",
      place,
      request: { ...call, route: "delegate", count: children.length, children, nested: event.depth > 0 },
      situation: { present: attended, canAsk: attended, yolo: "no" },
    };
  },

  reply(verdict) {
    if (verdict.kind === "block") return { decision: "deny", reason: verdict.message };
    return verdict.kind === "ask" ? { decision: "ask", reason: verdict.preview } : undefined;
  },
};

runHook(host);
