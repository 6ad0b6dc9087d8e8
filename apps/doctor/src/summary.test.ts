import { DEFAULT_POLICY } from "@gate/core";
import { expect, test } from "vitest";
import { summarize } from "./summary.js";

test.each([
  [false, false, "asks every time"],
  [false, true, '"always" is stored; asks again past 20 an hour'],
  [true, false, "asks every time; blocks past 20 an hour"],
  [true, true, '"always" is stored; blocks past 20 an hour'],
])("limitsBlock %s, always %s: %s", (limitsBlock, always, summary) => {
  expect(summarize(DEFAULT_POLICY, { limitsBlock }, always)).toBe(summary);
});
