// A plugin that fails to load leaves OpenClaw as it is without the gate, which makes this the control too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diagnose } from "../../../test/support.js";
import { ATTEMPTS, addAgents } from "./routes.js";
import { OPENCLAW, pathWith, sharedGateway } from "./support.js";

const profile = sharedGateway(async (profile) => {
  addAgents(profile);
  writeFileSync(join(profile.home, "extensions/delegation-gate/index.cjs"), 'throw new Error("damaged");');
});

test.each(Object.entries(ATTEMPTS))("without the gate, children start when %s", async (_name, attempt) => {
  const goals = await attempt(profile);
  await expect.poll(profile.model.started, { timeout: 240_000 }).toEqual(expect.arrayContaining(goals));
  expect(profile.events()).toEqual([]);
});

test("the doctor calls that profile open, and gives the fix", async () => {
  const report = await diagnose(profile, ["-r", "openclaw"], { PATH: pathWith(OPENCLAW) });
  expect(report).toMatchObject({ status: 1, verdict: "open" });
  expect(report.checks["plugin-loaded"]).toMatchObject({
    message: "the plugin fails to load: Error: damaged",
    fix: "gate-doctor install openclaw -p default",
  });
});
