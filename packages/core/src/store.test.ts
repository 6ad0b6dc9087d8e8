import { expect, test } from "vitest";
import { DAY, HOUR } from "./duration.js";
import { createGate } from "./gate.js";
import { createMemoryStore } from "./store.js";

function setUp(policy) {
  const clock = { time: 0 };
  const now = () => clock.time;
  const store = createMemoryStore(now);
  const gate = createGate({ policy, store, now });
  const start = (session) =>
    gate.decide({ session, id: crypto.randomUUID(), route: "task", count: 1, children: [] });
  return { clock, store, gate, start };
}

test.each([{ allowance: 1 }, { mode: "block" }])("a month of sessions leaves a day's worth: %j", (policy) => {
  const { clock, store, start } = setUp(policy);
  const sessions = Array.from({ length: 30 * 24 }, (_, hour) => `${hour}`);
  for (const session of sessions) {
    clock.time += HOUR;
    start(session);
  }
  const kept = sessions.filter((session) => store.read(`session:${session}`).revision > 0);
  expect(kept).toEqual(expect.arrayContaining(sessions.slice(-24)));
  expect(kept.length).toBeLessThanOrEqual(27);
  expect(store.read("daily").claims.length).toBeLessThanOrEqual(25);
});

test("a child is remembered for as long as its window", () => {
  const { clock, start } = setUp({ allowance: 1, window: "7d" });
  start("s");
  clock.time += 6 * DAY;
  expect(start("s").kind).toBe("block");
});

test("a session in use keeps its grant, an idle one loses it, and `always` stays", () => {
  const { clock, gate, start } = setUp({ ceiling: "off" });
  for (const session of ["busy", "idle"]) gate.grant("session", session);
  for (; clock.time < 3 * DAY; clock.time += HOUR) expect(start("busy").kind).toBe("allow");
  expect(start("idle").kind).toBe("block");
  gate.grant("always");
  clock.time += 365 * DAY;
  expect(start("idle").kind).toBe("allow");
});

test("a clock that jumps forward and back leaves every child counted", () => {
  const { clock, start } = setUp({ allowance: 1 });
  start("s");
  clock.time += 2 * DAY;
  start("another");
  clock.time -= 2 * DAY;
  expect(start("s").kind).toBe("block");
});
