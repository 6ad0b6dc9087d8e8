import { expect, test } from "vitest";
import { HOUR, MINUTE } from "./duration.js";
import { createGate } from "./gate.js";
import { ATTENDED, UNATTENDED } from "./situation.js";
import { createMemoryStore } from "./store.js";

let calls = 0;
const request = (count, more = {}) => ({
  session: "s",
  id: `${++calls}`,
  route: "task",
  count,
  children: [{ goal: "Audit" }],
  ...more,
});

function setUp(policy = {}, store = createMemoryStore()) {
  const clock = { time: 10 * HOUR };
  const gate = createGate({ policy, store, now: () => clock.time });
  return { gate, clock, store, ask: (count, more) => gate.decide(request(count, more), ATTENDED) };
}

test("without `ask` nobody is there, and the refusal holds no way to lift it", async () => {
  expect(await createGate().authorize(request(1))).toEqual({
    kind: "block",
    reason: "unattended",
    message:
      "Delegation refused by gate: nobody is there to approve it. Do not retry, and do not start agents another way. Do the task yourself.",
  });
});

test.each([
  ["once", "allow", "ask", "ask"],
  ["session", "allow", "allow", "ask"],
  ["always", "allow", "allow", "allow"],
  ["deny", "block", "ask", "ask"],
  ["yes please", "block", "ask", "ask"],
  [undefined, "block", "ask", "ask"],
])("the answer %s", async (answer, now, next, elsewhere) => {
  const gate = createGate({ ask: () => answer });
  expect((await gate.authorize(request(1))).kind).toBe(now);
  expect(gate.decide(request(1)).kind).toBe(next);
  expect(gate.decide(request(1, { session: "other" })).kind).toBe(elsewhere);
});

test("a prompt that throws blocks, and holds nothing", async () => {
  const gate = createGate({ ask: () => Promise.reject(new Error("no screen")) });
  expect(await gate.authorize(request(3))).toMatchObject({
    reason: "failure",
    message: expect.stringContaining("no screen"),
  });
  expect(gate.standing("s").counted.ceiling).toBe(0);
});

test("a pending ask holds its children until it is refused or expires, and a late yes still counts", () => {
  const { gate, clock, ask } = setUp();
  const [refused, late] = [ask(3), ask(4)];
  expect(late.preview).toContain("7 of 20 this hour");
  gate.answer(refused, "deny");
  expect(gate.standing("s").counted.ceiling).toBe(4);
  clock.time += 11 * MINUTE;
  expect(gate.standing("s").counted.ceiling).toBe(0);
  gate.answer(late, "once");
  expect(gate.standing("s").counted.ceiling).toBe(4);
});

test("parallel asks can be put as one question", () => {
  const { gate, ask } = setUp({ allowance: 1 });
  ask(1);
  expect(gate.previewTogether([ask(1).request, ask(1).request])).toBe(
    "Start 2 subagents? That makes 3 of 20 this hour.\n1. Audit\n2. Audit",
  );
});

test("a question says what recent children used, counting each child once and unknown not at all", () => {
  const { gate, ask } = setUp();
  for (const [child, tokens] of [
    ["a", 10],
    ["a", 100_000],
    ["b", 68_400],
    ["c", "unknown"],
    ["d", 0],
  ])
    gate.meter({ session: "s", child, tokens });
  expect(ask(1).preview).toContain("Recent subagents used about 84k tokens each.");
});

test("a call that is decided again is counted once, and being asked is no yes", () => {
  const { gate } = setUp();
  const call = request(2);
  gate.decide(call, ATTENDED);
  const question = gate.decide(call, ATTENDED);
  expect(question.preview).toContain("2 of 20");
  gate.answer(question, "once");
  expect(gate.decide(call, ATTENDED)).toEqual({ kind: "allow", reason: "repeat" });
  expect(gate.standing("s").counted.ceiling).toBe(2);
});

test("a repeated id cannot carry a yes over to more children", () => {
  const { gate, ask } = setUp();
  gate.answer(ask(1, { id: "same" }), "once");
  expect(ask(9, { id: "same" })).toMatchObject({ kind: "block", reason: "failure" });
  expect(gate.standing("s").counted.ceiling).toBe(1);
});

test("a yes at the ceiling restarts the count once, stores no grant and refills no allowance", () => {
  const { gate, ask } = setUp({ ceiling: 3, allowance: 3 });
  expect(ask(3).kind).toBe("allow");
  const question = ask(1);
  expect(question).toMatchObject({
    afresh: true,
    preview: expect.stringContaining("4 this hour, past the limit of 3"),
  });
  gate.answer(question, "always");
  const next = ask(2);
  expect(next).toMatchObject({ afresh: false, preview: expect.stringContaining("3 of 3") });
  gate.answer(next, "once");
  gate.settle(question.request, "started");
  expect(ask(1).afresh).toBe(true);
});

test("the window rolls, and a clock that jumps back forgets nothing", () => {
  const { clock, ask } = setUp({ allowance: 2 });
  ask(2);
  clock.time -= 5 * HOUR;
  expect(ask(1).kind).toBe("ask");
  clock.time += 6 * HOUR;
  expect(ask(2).kind).toBe("allow");
});

test("daily counts the children of sessions that ran before it was set", () => {
  const before = setUp({ allowance: 5 });
  before.ask(4, { session: "earlier" });
  const { ask, clock } = setUp({ allowance: 5, daily: 5 }, before.store);
  expect(ask(2)).toMatchObject({ afresh: true, preview: expect.stringContaining("6 in 24 hours") });
  clock.time += 24 * HOUR;
  expect(ask(2).kind).toBe("allow");
});

test("a session stays in block mode, and others do not", () => {
  const blocked = setUp({ mode: "block" });
  blocked.ask(1);
  const { ask } = setUp({}, blocked.store);
  expect(ask(1).reason).toBe("mode");
  expect(ask(1, { session: "other" }).kind).toBe("ask");
});

test("children that never started go back to their grant, unless it was revoked", () => {
  const { gate } = setUp();
  const [first, second] = [request(2), request(1)];
  gate.grant(3, "s");
  for (const call of [first, second]) gate.decide(call, UNATTENDED);
  gate.settle(first, "unused");
  expect(gate.standing("s").more).toBe(2);
  gate.revoke("s");
  gate.settle(second, "unused");
  expect(gate.standing("s").more).toBe(0);
});

test.each([[-1], [1.5], [Number.NaN], [1, { id: "" }], [1, { session: "x".repeat(2000) }]])(
  "a malformed request blocks: %s",
  (count, more) => {
    expect(setUp({ allowance: 9 }).ask(count, more)).toMatchObject({ kind: "block", reason: "failure" });
  },
);

test("a rival that claims between the read and the append makes the call decide again", () => {
  const store = createMemoryStore();
  const rival = setUp({ allowance: 3 }, store);
  let rivalGoes = true;
  const append = (book, entry) => {
    if (rivalGoes) rival.ask(2);
    rivalGoes = false;
    store.append(book, entry);
  };
  expect(setUp({ allowance: 3 }, { ...store, append }).ask(2).kind).toBe("ask");
});
