import { expect, test } from "vitest";
import { exposureCheck, lowerings } from "./exposure.js";

const KEYS = { atOnce: "a", steps: "s", depth: "d", seconds: "t", effort: "e" };

test("a host with no limits says so", () => {
  expect(exposureCheck({}).message).toBe(
    "one yes can start any number of subagents of unlimited steps each, to any depth, with no time-out, " +
      "at the default effort on the parent's model",
  );
});

test("only what is looser than the frugal value is lowered, and only where the host has a key", () => {
  expect(lowerings({ atOnce: 1, steps: 21, depth: 1, effort: "Minimal" }, KEYS)).toEqual([
    ["s", 20],
    ["t", 600],
  ]);
  expect(lowerings({ effort: "high" }, { effort: "e" })).toEqual([["e", "low"]]);
});
