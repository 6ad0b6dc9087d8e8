// gate-doctor's commands, as a person runs them beside a real Hermes.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { createBench, openTerminal } from "@gate/harness/testing";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { DOCTOR, diagnose, gateDoctor, userEnv } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { ALWAYS, chat, expectStarted, gatedHermes, HERMES, readConfig } from "./support.js";

const inTerminal = (bench, args, options = {}) =>
  openTerminal([process.execPath, DOCTOR, ...args], { cwd: bench.cwd, env: userEnv(bench), ...options });

test("install asks, shows its changes, and makes none without a yes", async () => {
  const bench = await createBench(runtime, HERMES);
  const before = readTree(bench.home);
  expect(await gateDoctor(bench, ["install"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--yes"),
  });
  expect(await gateDoctor(bench, ["install", "--dry-run"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("- delegation-gate"),
  });
  expect(readTree(bench.home)).toEqual(before);

  const terminal = inTerminal(bench, ["install"]);
  await terminal.waitFor(/Which should gate guard\?[\s\S]*hermes default/);
  terminal.press("Enter");
  await terminal.waitFor("When should gate ask?");
  terminal.press("Down", "Enter");
  await terminal.waitFor("Make these changes?");
  terminal.press("Enter");
  expect(await terminal.waitFor("Restart running Hermes")).toContain("allowance of 3 subagents");

  await bench.headless(bench.delegating(3, 1));
  expect(bench.model.started()).toHaveLength(3);
});

test("a home with spaces and non-ASCII letters is installed, proved and uninstalled", async () => {
  const bench = await createBench(runtime, HERMES);
  const home = join(bench.userHome, "Zoë's hermès 家");
  renameSync(bench.home, home);
  const before = readTree(home);
  const env = { HERMES_HOME: home };

  expect(await gateDoctor(bench, ["install", "hermes", "--yes"], env)).toMatchObject({ status: 0 });
  expect(await diagnose(bench, ["-p", home])).toMatchObject({ verdict: "gated", home });
  expect(await gateDoctor(bench, ["uninstall", "--yes"], env)).toMatchObject({ status: 0 });
  expect(readTree(home)).toEqual(before);

  await bench.apply(await runtime.install({ ...bench, home }));
  await bench.headless(bench.delegating(1), env);
  expect(bench.model.results().join()).toContain("nobody is there");
  expect(bench.model.started()).toEqual([]);
});

test("a refused session carries on after `allow 3`, for exactly 3, with no restart", async () => {
  const bench = await gatedHermes();
  bench.write("gate.yaml", "yolo: block\n");
  const person = await chat(bench, ["--yolo"]);
  await person.unasked(bench.delegating(1));

  const terminal = inTerminal(bench, ["allow", "3"]);
  await terminal.waitFor(/Which session\?[\s\S]*Audit module 1/);
  terminal.press("Enter");
  await terminal.waitFor("Allow 3 more subagents in hermes default");
  terminal.press("y");
  await terminal.waitFor("Allowed 3 more subagents");
  expect((await gateDoctor(bench, ["grants"])).stdout).toContain("3 more subagents");

  await person.unasked(bench.delegating(2, 2, 1, 1), 4);
  await expectStarted(bench, 3);
  expect((await gateDoctor(bench, ["log"])).stdout).toContain("7 subagents requested, 3 started");
});

test("revoke undoes always in a Hermes that is already running", async () => {
  const bench = await gatedHermes({ command_allowlist: ["git push", ALWAYS] });
  const person = await chat(bench);
  await person.unasked(bench.delegating(1));
  expect((await gateDoctor(bench, ["grants"])).stdout).toContain("stored by hermes");

  expect((await gateDoctor(bench, ["revoke"])).stdout).toContain("revoked 1 grant");
  expect(readConfig(bench).command_allowlist).toEqual(["git push"]);
  await person.asked(bench.delegating(1), "deny");
  await expectStarted(bench, 1);
});

test("try shows the real prompt, and leaves the real profile alone", async () => {
  const bench = await createBench(runtime, HERMES);
  const before = readTree(bench.home);
  const terminal = inTerminal(bench, ["try"]);
  await terminal.waitFor("Open Hermes Agent in a throwaway home?");
  terminal.press("Enter");
  await terminal.waitFor(/Welcome to Hermes[\s\S]*❯/);
  await terminal.type("hello");
  await terminal.waitFor(/Allow once[\s\S]*Start 3 subagents/);
  terminal.press("4");
  await terminal.waitFor(/has finished[\s\S]*^❯\s*$/m);
  await terminal.type("/exit");
  await terminal.waitFor("0 subagents reached the scripted model");

  const { status, stdout } = await gateDoctor(bench, ["try"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Start 3 subagents[\s\S]*nobody is there[\s\S]*0 subagents reached/);
  expect(readTree(bench.home)).toEqual(before);
});

test.each([
  ["active_profile beats a HERMES_HOME at the root", "work", ".", "profiles/work"],
  ["a HERMES_HOME under profiles beats active_profile", "work", "profiles/play", "profiles/play"],
  ["no active_profile means the root", "default", undefined, "."],
])("profiles resolve as in Hermes: %s", async (_, active, named, expected) => {
  const bench = await createBench(runtime, HERMES);
  for (const name of ["work", "play"])
    bench.write(`profiles/${name}/config.yaml`, readFileSync(join(bench.home, "config.yaml")));
  bench.write("active_profile", `${active}\n`);
  const env = { HERMES_HOME: named && join(bench.home, named) };
  const [{ home }] = runtime.profiles({ ...bench, env });
  expect(home).toBe(join(bench.home, expected));
  expect((await bench.run(["config", "path"], env)).stdout.trim()).toBe(join(home, "config.yaml"));
});
