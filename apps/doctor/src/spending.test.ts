import { createGate, createMemoryStore } from "@gate/core";
import { expect, test } from "vitest";
import { createSpending, describeDay } from "./spending.js";

test("a child that is woken is one child, and leaves no tokens unknown", () => {
  const spending = createSpending();
  const store = { ...createMemoryStore(), log: spending.add };
  const gate = createGate({ policy: { allowance: 2 }, store, now: () => 0 });
  for (const [turn, woken] of [false, true].entries()) {
    gate.decide({
      session: "s",
      id: `${turn}`,
      route: "task",
      count: 1,
      children: [{ goal: "Audit", woken }],
    });
    gate.meter({ session: "s", child: "c", model: "opus", tokens: 1000 * (turn + 1) });
  }
  expect(
    spending
      .days()
      .flatMap(describeDay)
      .map(([, text]) => text),
  ).toEqual(["2 subagents requested, 1 started, 1 woken", "1 on opus used 2,000 tokens"]);
});
