import fc from "fast-check";
import { expect, test } from "vitest";
import { createConsent } from "../test/consent.js";
import { DAY, MINUTE } from "./duration.js";
import { createGate } from "./gate.js";
import { ATTENDED, UNATTENDED } from "./situation.js";
import { createMemoryStore } from "./store.js";

const session = fc.constantFrom("a", "a", "b");
const kind = (name, weight, fields) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(name), ...fields }),
});
const request = { session, count: fc.integer({ min: 1, max: 3 }), attended: fc.boolean() };
const action = fc.oneof(
  kind("request", 30, request),
  kind("requestInBlockMode", 1, request),
  kind("askAgain", 3, { pick: fc.nat() }),
  kind("answer", 12, { pick: fc.nat(), word: fc.constantFrom("once", "once", "session", "always", "deny") }),
  kind("unused", 4, { pick: fc.nat() }),
  kind("grant", 6, { session, grant: fc.constantFrom(1, 2, 4, "session", "always") }),
  kind("revoke", 6, { session: fc.option(session, { nil: undefined }) }),
);
const step = fc.record({
  action,
  // Another process acts in full just before one of this one's reads or writes.
  rival: fc.option(fc.record({ action, before: fc.nat(7) }), { freq: 2 }),
  diesBeforeWrite: fc.oneof(fc.constant(Number.POSITIVE_INFINITY), fc.nat(7)),
  minutesLater: fc.constantFrom(0, 0, 0, 0, 0, 1, 11, 61, 1500),
  clockAhead: fc.constantFrom(...Array(15).fill(0), 400 * DAY),
});
const limit = fc.oneof(fc.integer({ min: 2, max: 9 }), fc.constant("off"));
const policy = fc.record({
  allowance: fc.nat(4),
  ceiling: limit,
  daily: limit,
  unattended: fc.constantFrom("block", "block", "allow"),
});

function play(policy, steps, seen) {
  const store = createMemoryStore();
  const consent = createConsent(policy);
  const [questions, running] = [[], []];
  const take = (list, pick) => list.splice(pick % (list.length || 1), 1)[0];
  let [time, now, calls] = [DAY, DAY, 0];

  function act(action, store) {
    const mode = action.kind === "requestInBlockMode" ? "block" : "approve";
    const gate = createGate({ policy: { ...policy, mode }, store, now: () => now });
    const follow = (call, verdict) => {
      seen.add(verdict.reason ?? verdict.kind);
      if (verdict.kind === "ask") questions.push({ call, verdict });
      if (verdict.reason === "mode") consent.locked(call.session);
      if (verdict.kind !== "allow") return;
      consent.start(call, verdict.reason, now);
      running.push(call);
    };
    const decide = (call) => {
      Object.assign(call, { at: now, mode });
      follow(call, gate.decide(call, call.attended ? ATTENDED : UNATTENDED));
    };

    if (action.kind.startsWith("request"))
      decide({ ...action, id: `${++calls}`, route: "task", children: [] });
    if (action.kind === "askAgain" && questions[0]) decide(take(questions, action.pick).call);
    if (action.kind === "answer" && questions[0]) {
      const { call, verdict } = take(questions, action.pick);
      consent.answered(call, action.word, verdict.afresh);
      follow(call, gate.answer(verdict, action.word));
    }
    if (action.kind === "unused" && running[0]) {
      const call = take(running, action.pick);
      consent.neverStarted(call);
      gate.settle(call, "unused");
    }
    if (action.kind === "grant") {
      consent.granted(action.grant, action.session);
      gate.grant(action.grant, action.session);
    }
    if (action.kind === "revoke") {
      gate.revoke(action.session);
      consent.revoked(action.session);
    }
  }

  for (const { action, rival, diesBeforeWrite, minutesLater, clockAhead } of steps) {
    time += minutesLater * MINUTE;
    now = time + clockAhead;
    const death = new Error("killed");
    let [accesses, writes, broken] = [0, 0, undefined];
    const through =
      (method) =>
      (...args) => {
        try {
          if (accesses++ === rival?.before) act(rival.action, store);
        } catch (error) {
          // The gate would turn this into a refusal.
          broken = error;
        }
        if (method !== "read" && writes++ >= diesBeforeWrite) throw death;
        // A store on disk gives what the book held at that moment.
        return structuredClone(store[method](...args));
      };
    try {
      act(action, { read: through("read"), append: through("append"), log: through("log") });
    } catch (error) {
      if (error !== death) throw error;
    }
    if (broken) throw broken;
    consent.nextStep();
  }
}

test("no interleaving of requests, answers, grants, revokes, time and crashes starts a child without consent", () => {
  const seen = new Set();
  fc.assert(
    fc.property(policy, fc.array(step, { maxLength: 40, size: "max" }), (policy, steps) =>
      play(policy, steps, seen),
    ),
    { seed: 1, numRuns: 1500 },
  );
  // A gate that refused everything would pass too.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      "answer",
      "more",
      "allowance",
      "grant",
      "unattended",
      "ceiling",
      "daily",
      "mode",
      "failure",
    ]),
  );
});
