import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createStage } from "../../packages/harness/dist/index.js";
import { runProgram } from "../../packages/node/dist/setup/index.js";
import { diagnose, gateDoctor, root } from "../support.js";
import { linkPackages } from "./outsider.js";

const stage = createStage({ env: process.env, cwd: root, userHome: homedir() });
const adapter = join(stage.cwd, "toy-adapter");
const user = { ...stage, executable: join(stage.cwd, "toy-agent/toy") };
const inAdapter = (tool, ...args) =>
  runProgram(join(root, "node_modules/.bin", tool), args, { env: stage.env, cwd: adapter });

afterAll(stage.dispose);
beforeAll(async () => {
  cpSync(join(root, "examples"), stage.cwd, { recursive: true });
  linkPackages(adapter, ["valibot", "vitest"]);
  expect(await inAdapter("tsup")).toMatchObject({ status: 0 });
});

test("the example adapter passes conformance, and its own test", async () => {
  const { testResults } = JSON.parse((await inAdapter("vitest", "run", "--reporter=json")).stdout);
  const results = testResults.flatMap(({ assertionResults }) => assertionResults);
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(results.map(({ fullName }) => fullName)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^toy conformance the proof/),
      expect.stringMatching(/^a person/),
    ]),
  );
});

test("gate-doctor --adapter installs it, proves it, and serves every command", async () => {
  const flag = ["--adapter", "./toy-adapter"];
  const doctor = async (...args) => {
    const { status, stdout, stderr } = await gateDoctor(user, [...args, ...flag]);
    return `${status} ${stdout}${stderr}`;
  };
  expect(await diagnose(user, flag)).toMatchObject({ runtime: "toy", verdict: "open", status: 1 });
  expect(await doctor("install", "--yes")).toMatch(/^0 /);
  expect(await doctor()).toMatch(/^0 .*toy 1\.0\.0\s+default\s+gated/s);

  const asFile = ["--adapter", "toy-adapter/dist/doctor.js"];
  expect(await gateDoctor(user, [...asFile, "policy"])).toMatchObject({
    stdout: expect.stringContaining("toy default"),
  });
  expect(await doctor("try")).toMatch(/^0 .*Toy runs.*nobody is there to approve.*0 subagents reached/s);
  const commands = [["grants"], ["revoke"], ["log"]];
  for (const args of commands) expect(await doctor(...args)).toMatch(/^0 /);
  expect(await doctor("tune", "--yes")).toContain("gate does not tune Toy");
  expect(await doctor("allow", "always")).toMatch(/terminal/);

  const hook = join(stage.userHome, ".toy/hooks/gate/hook.cjs");
  writeFileSync(hook, "");
  expect(await diagnose(user, flag)).toMatchObject({ verdict: "open" });
  expect(await doctor("uninstall", "toy", "--yes")).toMatch(/^0 /);
  expect(existsSync(hook)).toBe(false);

  rmSync(user.executable);
  expect(await doctor()).toBe("1 toy is not installed: toy is not on PATH.\n");
});
