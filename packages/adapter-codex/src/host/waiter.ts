import { setTimeout as sleep } from "node:timers/promises";
import { createGate, type Host, type HostEvent } from "@gate/core";
import { openLedger, parseEvent } from "@gate/node";
import * as v from "valibot";
import { host, type Reply, waitFor } from "../host.js";
import {
  ANSWER_WITHIN,
  lastSignOfLife,
  readAnswer,
  SILENCE,
  sweep,
  type Ticket,
  withdraw,
} from "./questions.js";

// Well inside a hook's deadline.
const ONE_RUN = 4000;

const ticketSchema = v.object({
  home: v.string(),
  session: v.string(),
  id: v.string(),
  afresh: v.boolean(),
  at: v.number(),
});
const answerSchema = v.fallback(v.picklist(["once", "session", "always", "deny"]), "deny");

/** Takes a ticket as its event. It records the answer, or hands the ticket back while there is none. */
export function createWaiter(): Host<Reply> {
  let ticket: Ticket;
  return {
    room: host.room,
    translate(input) {
      ticket = parseEvent(ticketSchema, input);
      return awaitAnswer(ticket);
    },
    reply: (verdict, context) => (verdict.kind === "pass" ? waitFor(ticket) : host.reply(verdict, context)),
  };
}

async function awaitAnswer(ticket: Ticket): Promise<HostEvent> {
  const { home, session, id, afresh, at } = ticket;
  for (const end = Date.now() + ONE_RUN; Date.now() < end; await sleep(40)) {
    const answer = Date.now() - at > ANSWER_WITHIN ? "deny" : readAnswer(ticket);
    if (answer !== undefined) {
      withdraw(ticket);
      sweep(home);
      const place = { home, cwd: home };
      return { kind: "answer", place, call: { session, id }, afresh, answer: v.parse(answerSchema, answer) };
    }
    if (Date.now() - lastSignOfLife(ticket) > SILENCE) {
      withdraw(ticket);
      createGate({ store: openLedger(home) }).settle({ session, id }, "refused");
      throw new Error(`the server that puts its question was silent for ${SILENCE / 1000} s`);
    }
  }
  return { kind: "idle" };
}
