import { createGate, createMemoryStore, DAY } from "@gate/core";
import { expect, test } from "vitest";
import { createSpending, describeDay } from "./spending.js";

function setUp() {
  const spending = createSpending();
  const clock = { time: 0 };
  const store = { ...createMemoryStore(), log: spending.add };
  const gate = createGate({ policy: { allowance: 9 }, store, now: () => clock.time });
  return {
    clock,
    start: (session, woken = false) =>
      gate.decide({
        session,
        id: crypto.randomUUID(),
        route: "task",
        count: 1,
        children: [{ goal: "Audit", woken }],
      }),
    meter: (session, tokens) => gate.meter({ session, child: "c", model: "opus", tokens }),
    lines: () =>
      spending
        .days()
        .flatMap(describeDay)
        .map(([, text]) => text),
  };
}

test("a child that is woken is one child, and leaves no tokens unknown", () => {
  const { start, meter, lines } = setUp();
  start("s");
  meter("s", 1000);
  start("s", true);
  meter("s", 2000);
  expect(lines()).toEqual(["2 subagents requested, 1 started, 1 woken", "1 on opus used 2,000 tokens"]);
});

test("no count is lost to midnight, to a later unknown, or to a namesake in another session", () => {
  const { clock, start, meter, lines } = setUp();
  for (const session of ["a", "b"]) start(session);
  clock.time += DAY;
  meter("a", 100);
  meter("b", 7);
  meter("a", "unknown");
  expect(lines()).toEqual(["2 subagents requested, 2 started", "2 on opus used 107 tokens"]);
});
