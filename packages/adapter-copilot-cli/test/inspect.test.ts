import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

test("uninstall leaves the user's own hooks", async () => {
  const target = await installed({ ".copilot/hooks/mine.json": "{}" });
  await apply(runtime.uninstall(target));
  expect(readdirSync(target.home, { recursive: true })).toEqual(["hooks", join("hooks", "mine.json")]);
  expect(await openings(target)).toEqual(["hook-installed"]);
});
