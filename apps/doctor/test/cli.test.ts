// The built command, where no runtime needs to start.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createGate } from "@gate/core";
import { openLedger } from "@gate/node";
import { expect, test } from "vitest";
import { gateDoctor, root, scratch } from "../../../test/support.js";

/** A user whose `hermes` only ever fails. */
function user(files = {}) {
  const folder = scratch({ "bin/hermes": "#!/bin/sh\nexit 1\n", "project/.keep": "", ...files });
  chmodSync(join(folder, "bin/hermes"), 0o755);
  const env = { HOME: folder, TMPDIR: folder, TZ: "UTC" };
  const doctor = (args, path = join(folder, "bin")) =>
    gateDoctor({ cwd: join(folder, "project"), env }, args, { PATH: path });
  return { doctor, home: join(folder, ".hermes") };
}

test.each([
  [["--bogus"], 2, "unknown option"],
  [["instal"], 2, "Did you mean install?"],
  [["-r", "hermez"], 2, 'Unknown runtime "hermez"'],
  [["-p", "a", "--all"], 2, "not both"],
  [["allow", "0"], 2, "a number of subagents from 1"],
  [["install", "--allowance", "many"], 2, "whole number"],
  [["-p", "work"], 1, 'no profile named "work". There are: default.'],
  [["allow", "always"], 1, "needs a person at a terminal"],
  [["policy", "--check", "none.yaml"], 1, "There is no file none.yaml"],
])("%j exits with %i", async (args, status, message) => {
  expect(await user().doctor(args)).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
});

test("with no runtime there is nothing to check, but a policy can be checked and the prompt tried", async () => {
  const { doctor } = user({
    "project/good.yaml": "ceiling: 5\n",
    "project/bad.yaml": "# team\ncieling: 5\n",
  });
  expect(await doctor([], "")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No supported runtime"),
  });
  expect(await doctor(["policy", "--check", "good.yaml"], "")).toMatchObject({ status: 0 });
  expect(await doctor(["policy", "--check", "bad.yaml"], "")).toMatchObject({
    status: 1,
    stderr: 'bad.yaml:2: unknown key "cieling"; did you mean "ceiling"?\n',
  });
  expect(await doctor(["try"], "")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /embedded agent[\s\S]*Start 3 subagents[\s\S]*nobody is there[\s\S]*0 subagents reached/,
    ),
  });
});

test("a runtime that does not start is never gated", async () => {
  const { doctor } = user();
  await doctor(["install", "hermes", "--yes"]);
  expect(await doctor([])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/unverified +Hermes did not start/),
  });
});

test("policy shows each value's source, and what was ignored", async () => {
  const { doctor } = user({
    ".hermes/gate.yaml": "allowance: 4\n",
    "project/.gate.yaml": "allowance: 9\nceiling: 6\n",
  });
  const { stdout } = await doctor(["policy"]);
  expect(stdout).toMatch(
    /mode +approve +default\n +allowance +4 +\S+\.hermes.gate\.yaml\n +ceiling +6 +\S+project.\.gate\.yaml\n/,
  );
  expect(stdout).toMatch(/ignored: allowance: 9 from \S+\.gate\.yaml/);
});

test("the committed JSON Schema is the generated one", async () => {
  const { stdout } = await user().doctor(["policy", "--schema"]);
  expect(JSON.parse(stdout)).toEqual(JSON.parse(readFileSync(join(root, "gate.schema.json"), "utf8")));
});

test("--allowance edits one value of a policy that the user wrote, and uninstall leaves that file", async () => {
  const { doctor, home } = user({ ".hermes/gate.yaml": "# mine\r\nAllowance:  '1' # low\r\n" });
  await doctor(["install", "hermes", "--yes", "--allowance", "5"]);
  await doctor(["uninstall", "hermes", "--yes"]);
  expect(readFileSync(join(home, "gate.yaml"), "utf8")).toBe("# mine\r\nAllowance:  5 # low\r\n");
});

test("log, grants and revoke show the record, and keep a host's text inert", async () => {
  const { doctor, home } = user();
  const gate = createGate({
    store: openLedger(home),
    ask: ({ request }) => request.id,
    now: () => Date.UTC(2027, 0, 2, 9),
  });
  const request = (id, count) => ({
    session: "s\u001b[2J1",
    id,
    route: "task",
    count,
    children: [{ goal: "Audit" }],
  });
  await gate.authorize(request("deny", 4));
  await gate.authorize(request("session", 2));
  await gate.authorize(request("next", 1));
  for (const [child, tokens] of [
    ["a", 5],
    ["a", 1500],
    ["b", 2000],
    ["c", "unknown"],
  ])
    gate.meter({ session: "s", child, model: "opus", tokens });

  expect((await doctor(["log"])).stdout.split("\n")).toEqual([
    "hermes default",
    "  2027-01-02 09:00  s1  denied    Start 4 subagents? That makes 4 of 20 this hour. Audit",
    "  2027-01-02 09:00  s1  approved  Start 2 subagents? That makes 2 of 20 this hour. Audit",
    "  2027-01-02 09:00  s1  granted   subagents for the rest of the session",
    "  2027-01-02 09:00  s1  allowed   Start 1 subagent? That makes 3 of 20 this hour. Audit",
    "",
    "  2027-01-02  7 subagents requested, 3 started",
    "              2 on opus used 3,500 tokens",
    "              1 used an unknown number of tokens",
    "",
  ]);
  expect(JSON.parse((await doctor(["log", "--json"])).stdout).targets[0].events).toEqual([
    ...openLedger(home).history(),
  ]);

  const { stdout } = await doctor(["grants"]);
  expect(stdout).toContain("rest of the session");
  expect(stdout).not.toContain("\u001b");
  expect((await doctor(["revoke"])).stdout).toContain("revoked 1 grant");
  expect((await doctor(["grants"])).stdout).toContain("no stored grants");
});

test("a profile's directory may begin with a `~` that no shell has expanded", async () => {
  const { doctor } = user({ "elsewhere/gate.yaml": "ceiling: 7\n" });
  expect((await doctor(["policy", "--profile=~/elsewhere"])).stdout).toMatch(/ceiling +7/);
});
