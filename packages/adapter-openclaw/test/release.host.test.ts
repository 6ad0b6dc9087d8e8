// One gateway, first with a plugin that fails to load, which makes it the control for every route, and then
// with the gate that OpenClaw's own commands install. The tests run in order.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "@gate/node/setup";
import { expect, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { ATTEMPTS, addAgents, LAUNCH, runTurn, standIns } from "./routes.js";
import { eventually, OPENCLAW, pathWith, runtime, sharedGateway, viaSearch } from "./support.js";

const profile = sharedGateway(async (profile) => {
  addAgents(profile);
  writeFileSync(join(profile.cwd, "AGENTS.md"), "Be brief.\n");
  const tuned = await gateDoctor(profile, ["tune", "--yes", "--guidance"], { PATH: pathWith(OPENCLAW) });
  expect(tuned.stdout).toMatch(/2 subagents.*depth of 1, with a time-out of 600 s, at low effort/);
  writeFileSync(join(profile.home, "extensions/delegation-gate/index.cjs"), 'throw new Error("damaged");');
});

test.each(Object.entries(ATTEMPTS))("without the gate, children start when %s", async (_name, attempt) => {
  const goals = await attempt(profile);
  await expect.poll(profile.model.started, { timeout: 240_000 }).toEqual(expect.arrayContaining(goals));
  expect(profile.events()).toEqual([]);
});

test("OpenClaw enforces the tuned limits and reads the guidance, and a launch from the shell runs", async () => {
  const { model, gateway } = profile;
  const { shell, ran } = standIns(profile);
  await gateway.settled();
  const before = model.started().length;
  const spawn = (task) => viaSearch("sessions_spawn", { task, expectsCompletionMessage: false });
  // The children last until the parent has tried all three, and then each tries to delegate.
  const deeper = () => eventually(() => ran().length > 0).then(() => [spawn(model.child("Dig deeper"))]);
  const replies = [1, 2, 3].map((number) => [spawn(model.child(`Dig hole ${number}`, deeper))]);
  await runTurn(profile, "main", model.parent("Dig.", ...replies, shell(LAUNCH)));
  await gateway.settled();
  expect(model.started().slice(before).sort()).toEqual(["Dig hole 1", "Dig hole 2"]);
  expect(model.results().join()).toContain("max active children");
  expect(JSON.stringify(model.requests)).toMatch(/Be brief\.\\nDelegation is expensive/);
  expect(ran()).toEqual(["claude -p"]);
});

test("the doctor calls that profile open, and gives the fix", async () => {
  const report = await diagnose(profile, ["-r", "openclaw"], { PATH: pathWith(OPENCLAW) });
  expect(report).toMatchObject({ status: 1, verdict: "open" });
  expect(report.checks["plugin-loaded"]).toMatchObject({
    message: "the plugin fails to load: Error: damaged",
    fix: "gate-doctor install openclaw -p default",
  });
});

test("OpenClaw installs and updates gate with its own commands", { timeout: 600_000 }, async () => {
  const { model, client, gateway, rehearsal } = profile;
  const { url, version, publishNext } = hostRelease(profile, "openclaw");
  const plugins = async (...args) => {
    const { status, stdout, stderr } = await runProgram(OPENCLAW, ["plugins", ...args], {
      ...profile,
      timeout: 240_000,
    });
    expect(status, stdout + stderr).toBe(0);
  };
  const expectGated = async (expected) => {
    const listed = (await client.call("plugins.list", {})).plugins.find(({ id }) => id === "delegation-gate");
    expect(listed).toMatchObject({ version: expected });
    const goal = model.child(`Try version ${expected}`);
    await runTurn(profile, "main", model.parent(`Delegate on ${expected}.`, rehearsal.delegate([goal])));
    await gateway.settled();
    expect(model.started()).not.toContain(goal);
    expect(profile.events().filter(({ preview }) => preview?.includes(goal))).toMatchObject([
      { decision: "block" },
    ]);
  };
  const faults = async () => {
    const { checks } = await diagnose(profile, ["-r", "openclaw", "--quick"], { PATH: pathWith(OPENCLAW) });
    return Object.values(checks).filter(({ status }) => status !== "pass");
  };

  for (const change of await runtime.uninstall(profile)) await change.apply();
  expect(await runtime.tune(profile)).toEqual([]);
  await plugins("install", `git:${url}`, "--force", "--accept-capabilities");
  await expectGated(version);
  expect(await faults()).toMatchObject([{ id: "tokens", status: "warn" }]);

  publishNext();
  await plugins("update", "delegation-gate");
  await expectGated(NEXT_VERSION);
});
