import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJsonc } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

async function apply(changes) {
  for (const change of await changes) await change.apply();
}

async function installed(files = {}, version = "1.0.102") {
  const userHome = scratch(files);
  const target = {
    userHome,
    home: join(userHome, ".copilot"),
    cwd: join(userHome, "repo/src"),
    env: {},
    version,
  };
  await apply(runtime.install(target));
  return target;
}

async function openings(target) {
  return (await runtime.inspect(target)).checks.filter(({ opens }) => opens).map(({ id }) => id);
}

test.each(["repo/.github/copilot/settings.local.json", "repo/.claude/settings.json"])(
  "disableAllHooks in %s is found from a subfolder",
  async (path) => {
    const target = await installed({
      "repo/.git/HEAD": "",
      [path]: '\ufeff// Ours\r\n{"disableAllHooks": true,}',
    });
    expect(await openings(target)).toEqual(["hooks-enabled"]);
  },
);

test("an old release and an edited hook file are open, and install mends the file", async () => {
  const target = await installed({}, "1.0.48");
  writeFileSync(join(target.home, "hooks/delegation-gate.json"), "{}");
  expect(await openings(target)).toEqual(["version", "hook-installed"]);
  await apply(runtime.install(target));
  expect(await openings(target)).toEqual(["version"]);
});

test("an install that differs only in its version is stale", async () => {
  const target = await installed();
  writeFileSync(join(target.home, "hooks/delegation-gate/version"), "0.0.1\n");
  const { checks } = await runtime.inspect(target);
  expect(checks.filter(({ status }) => status !== "pass")).toMatchObject([
    { id: "hook-installed", status: "warn" },
  ]);
});

test("uninstall leaves the user's own hooks", async () => {
  const target = await installed({ ".copilot/hooks/mine.json": "{}" });
  await apply(runtime.uninstall(target));
  expect(readdirSync(target.home, { recursive: true })).toEqual(["hooks", join("hooks", "mine.json")]);
  expect(await openings(target)).toEqual(["hook-installed"]);
});

test.each(["", "\ufeff", "// Mine", "{}", '{ "subagents": { "maxDepth": 9, }, }'])(
  "settings saved as %j are tuned, once",
  async (text) => {
    const target = await installed({ ".copilot/settings.json": text });
    await apply(runtime.tune(target));
    expect(readJsonc(join(target.home, "settings.json"))).toEqual({
      subagents: { maxConcurrency: 2, maxDepth: 1 },
    });
    expect(await runtime.tune(target)).toEqual([]);
  },
);

test("exposure is the profile's, and tune keeps a tighter value", async () => {
  const agents = { "general-purpose": { model: "small", effortLevel: "inherit" } };
  const target = await installed({
    ".copilot/config.json": JSON.stringify({ effortLevel: "high", subagents: { maxConcurrency: 1, agents } }),
    "repo/src/.github/copilot/settings.json": '{ "subagents": { "maxDepth": 1 } }',
  });
  expect((await runtime.inspect(target)).checks.at(-1).message).toContain(
    "1 subagent of unlimited steps each, to a depth of 4, with no time-out, at high effort on small",
  );
  await apply(runtime.tune(target));
  expect(readJsonc(join(target.home, "settings.json"))).toEqual({ subagents: { maxDepth: 1 } });
});

test("a limit of 0 is not raised", async () => {
  const target = await installed({
    ".copilot/settings.json": '{"subagents":{"maxConcurrency":0,"maxDepth":0}}',
  });
  expect(await runtime.tune(target)).toEqual([]);
});
