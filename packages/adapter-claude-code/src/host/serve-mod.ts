// A mod has no Node, so it reaches the policy and the ledger through this program.
import { existsSync } from "node:fs";
import { createGate, type Question, type Room, type Verdict } from "@gate/core";
import { handle, loadPolicy, openLedger, parseEvent, shellWatch } from "@gate/node";
import * as v from "valibot";
import { briefedChild, childOf } from "./child.js";
import { placeOf } from "./place.js";
import { modSituation } from "./situation.js";

const ROOM: Room = { length: 700 };

const text = v.optional(v.string());
// These come back as this program sent them.
const question = v.custom<Question>((value) => v.is(v.object({ kind: v.literal("ask") }), value));
const questions = v.tupleWithRest([question], question);

const call = {
  session: v.string(),
  id: v.string(),
  route: v.string(),
  nested: v.boolean(),
  attended: v.boolean(),
};

const messageSchema = v.variant("step", [
  v.object({
    step: v.literal("request"),
    ...call,
    permissionMode: text,
    spawn: v.object({ description: text, prompt: text, type: text, model: text, parentModel: text }),
  }),
  v.object({ step: v.literal("shell"), ...call, command: v.string() }),
  v.object({ step: v.literal("watch") }),
  v.object({ step: v.literal("merge"), questions }),
  v.object({
    step: v.literal("answer"),
    questions,
    answer: v.picklist(["once", "session", "always", "deny"]),
  }),
  v.object({ step: v.literal("unused"), session: v.string(), id: v.string() }),
  v.object({
    step: v.literal("usage"),
    session: v.string(),
    child: v.string(),
    model: text,
    tokens: v.union([v.number(), v.literal("unknown")]),
  }),
]);

export type Message = v.InferOutput<typeof messageSchema>;

export async function serveMod(input: unknown): Promise<Verdict | { pattern: string; files: string[] }> {
  const { project, cwd } = parseEvent(v.object({ project: v.string(), cwd: v.string() }), input);
  const place = placeOf(project, cwd);
  const message = parseEvent(messageSchema, input);
  switch (message.step) {
    case "request": {
      const { session, id, route, nested, attended, permissionMode, spawn } = message;
      // A skill's text is not known, and an agent that is woken has more to go on than the message.
      const child = route === "Agent" || route === "Workflow" ? briefedChild(spawn) : childOf(spawn);
      const request = {
        session,
        id,
        route,
        nested,
        count: 1,
        children: [{ ...child, woken: route === "SendMessage" }],
      };
      const situation = modSituation(attended, permissionMode);
      return (await handle({ kind: "request", place, request, situation }, ROOM)).verdict;
    }
    case "shell": {
      const { session, id, route, nested, attended, command } = message;
      const [call, situation] = [{ session, id, route, nested }, modSituation(attended)];
      return (await handle({ kind: "shell", place, call, command, situation }, ROOM)).verdict;
    }
    case "watch":
      return shellWatch(place);
    case "usage":
      // This can outlive Claude Code, and must not bring back a profile that has since been removed.
      if (!existsSync(place.home)) return { kind: "pass" };
      return (await handle({ kind: "usage", place, usage: message }, ROOM)).verdict;
    case "merge": {
      const [first, ...rest] = message.questions;
      const { policy } = await loadPolicy(place);
      const gate = createGate({ policy, store: openLedger(place.home), room: ROOM });
      const preview = gate.previewTogether([first.request, ...rest.map(({ request }) => request)]);
      return { ...first, preview, afresh: message.questions.some(({ afresh }) => afresh) };
    }
    case "answer": {
      const [first, ...rest] = message.questions;
      const gate = createGate({ store: openLedger(place.home) });
      // One answer stores one grant.
      const others = rest.map((each) => gate.answer(each, message.answer === "deny" ? "deny" : "once"));
      const failed = others.find((verdict) => verdict.kind === "block");
      const verdict = gate.answer(first, message.answer);
      return failed ?? verdict;
    }
    case "unused":
      return (await handle({ kind: "outcome", place, call: message, outcome: "unused" }, ROOM)).verdict;
  }
}
