import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ATTENDED } from "@gate/core";
import { expect, test, vi } from "vitest";
import { scratch } from "../../../test/support.js";
import { loadPolicy } from "./load-policy.js";
import { handle } from "./respond.js";

vi.mock("./load-policy.js", { spy: true });

const ROOM = { length: 300 };
let calls = 0;

function profile(files) {
  const home = scratch(files);
  vi.stubEnv("XDG_CONFIG_HOME", home);
  const place = { home, cwd: home };
  const request = async () => {
    const call = { session: "s", id: `${++calls}`, route: "task", count: 1, children: [] };
    return (await handle({ kind: "request", place, request: call, situation: ATTENDED }, ROOM)).verdict;
  };
  const shell = async (command) => {
    const call = { session: "s", id: `${++calls}`, route: "shell" };
    return (await handle({ kind: "shell", place, call, command, situation: ATTENDED }, ROOM)).verdict;
  };
  return { home, place, request, shell };
}

test("an edit to the policy takes effect at once, whatever has been cached", async () => {
  const { home, request } = profile({ "gate.yaml": "allowance: 9" });
  await request();
  expect((await request()).kind).toBe("allow");
  expect(readFileSync(join(home, "gate/policies.cache"), "utf8")).toContain("allowance: 9");

  writeFileSync(join(home, "gate.yaml"), "allowance: 2");
  expect((await request()).kind).toBe("ask");
  writeFileSync(join(home, "gate/policies.cache"), '{"parsed":[{"te');
  expect((await request()).kind).toBe("ask");
});

test("a faulty policy blocks only until it is mended", async () => {
  const { home, request } = profile({ "gate.yaml": "mode: blok" });
  expect(await request()).toMatchObject({
    reason: "failure",
    message: expect.stringContaining("gate.yaml:1"),
  });
  writeFileSync(join(home, "gate.yaml"), "mode: approve");
  expect((await request()).kind).toBe("ask");
});

test("a yes that cannot be recorded blocks, and an outcome that cannot leaves its call alone", async () => {
  const { place } = profile({ "gate/format": "2" });
  const call = { session: "s", id: "1" };
  expect(
    (await handle({ kind: "answer", place, call, afresh: false, answer: "once" }, ROOM)).verdict.kind,
  ).toBe("block");
  expect(await handle({ kind: "outcome", place, call, outcome: "started" }, ROOM)).toEqual({
    verdict: { kind: "pass" },
    warnings: [expect.stringContaining("has format 2")],
  });
});

test("a launch from the shell loads the policy once", async () => {
  const { shell } = profile({ "gate.yaml": "allowance: 1" });
  loadPolicy.mockClear();
  expect((await shell("claude -p x")).reason).toBe("allowance");
  expect(loadPolicy).toHaveBeenCalledOnce();
});

test("neither a cache that cannot be written nor another, faulty file hides a launcher", async () => {
  const { home, shell } = profile({ "gate.yaml": "launchers: [ask-bot]" });
  mkdirSync(join(home, "gate/policies.cache"), { recursive: true });
  expect((await shell("ask-bot hello")).kind).toBe("ask");
  writeFileSync(join(home, ".gate.yaml"), "mode: blok");
  expect((await shell("ask-bot hello")).message).toContain(".gate.yaml:1");
  expect((await shell("echo ask-bot")).kind).toBe("pass");
});
