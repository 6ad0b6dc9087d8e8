import { fork } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scratch } from "../../../test/support.js";

const racers = Array.from({ length: 50 }, () =>
  fork(new URL("./racer.js", import.meta.url), { env: {}, execArgv: [] }),
);
const ready = Promise.all(racers.map((racer) => once(racer, "message")));
beforeAll(() => ready, 120_000);
afterAll(() => {
  for (const racer of racers) racer.kill();
});

test.each([
  ["a ceiling of 5", { ceiling: 5 }, () => ({ session: "one", count: 1 })],
  ["a daily limit of 5 across sessions", { daily: 5 }, (index) => ({ session: `s${index % 7}`, count: 1 })],
  [
    "a ceiling of 5 among batches too large for it",
    { ceiling: 5 },
    (index) => ({ session: "one", count: index % 2 ? 1 : 6 }),
  ],
])("50 processes racing for %s admit exactly 5, in each of 20 rounds", async (_, limit, requestOf) => {
  for (let round = 0; round < 20; round++) {
    const home = scratch();
    const replies = racers.map((racer) => once(racer, "message"));
    for (const [index, racer] of racers.entries())
      racer.send({ home, policy: { unattended: "allow", ...limit }, ...requestOf(index) });
    const reasons = (await Promise.all(replies)).map(([{ reason }]) => reason);
    expect(reasons.filter((reason) => reason === "unattended")).toHaveLength(5);
    expect(reasons).not.toContain("failure");
  }
});
