import { join } from "node:path";
import { readConfig } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { setGuidance } from "./guidance.js";

test.each([undefined, "", "\n", "\ufeff", "Be brief.", "Be brief.\n", "\ufeffOne.\r\nTwo.\r\n"])(
  "adding and removing the guidance restores %j",
  async (text) => {
    const home = scratch(text === undefined ? {} : { "AGENTS.md": text });
    const path = join(home, "AGENTS.md");
    const subject = { runtime: { instructions: () => path }, target: { home } };
    for (const change of setGuidance(subject, true)) await change.apply();
    expect(readConfig(path)).toContain("Delegation is expensive");
    for (const change of setGuidance(subject, false)) await change.apply();
    expect(readConfig(path)).toBe(text);
  },
);

test("where the guidance cannot go, adding it says why and removing it has nothing to do", () => {
  const instructions = () => {
    throw new Error("start it once");
  };
  const subject = { runtime: { instructions }, target: {} };
  expect(() => setGuidance(subject, true)).toThrow("start it once");
  expect(setGuidance(subject, false)).toEqual([]);
});
