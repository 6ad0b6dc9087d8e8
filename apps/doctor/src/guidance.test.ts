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
