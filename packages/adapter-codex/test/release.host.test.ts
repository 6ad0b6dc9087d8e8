import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { builtPlugin, writeRepository } from "../../../scripts/repositories.js";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose } from "../../../test/support.js";
import { cachedCopies } from "../dist/doctor/profile.js";
import { trust } from "../dist/doctor/trust.js";
import { runtime } from "../dist/doctor.js";
import { CODEX, childrenAfterRun, INSTALL, OLD_CODEX, quickly } from "./support.js";

const UNTRUSTED = { status: 1, checks: { "hooks-trusted": { fix: INSTALL } } };

const plugin = async (bench, ...args) =>
  expect(await bench.run(["plugin", ...args])).toMatchObject({ status: 0 });

async function installRelease(executable) {
  const bench = await createBench(runtime, executable);
  const release = hostRelease(bench, "codex");
  await plugin(bench, "marketplace", "add", release.url);
  await plugin(bench, "add", "gate@delegation-gate");
  return { bench, release };
}

async function upgrade(bench, release) {
  release.publishNext();
  await plugin(bench, "marketplace", "upgrade", "delegation-gate");
  expect(cachedCopies(bench.home)).toEqual([expect.stringContaining(NEXT_VERSION)]);
}

test("the release gates once Codex's own screen has trusted it, and blocks after an update until then", async () => {
  const { bench, release } = await installRelease(CODEX);
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(await quickly(bench)).toMatchObject({ verdict: "open", ...UNTRUSTED });

  const terminal = bench.terminal();
  await terminal.waitFor("2. Trust all and continue");
  terminal.press("2", "Enter");
  await terminal.waitFor(/ default · /);
  await terminal.close();
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(bench.decisions()).toHaveLength(1);
  expect(await runtime.install(bench)).toEqual([]);
  expect(await diagnose(bench, ["-r", "codex"])).toMatchObject({
    verdict: "gated",
    checks: { "plugin-current": { status: "pass" }, "plugin-updates": { status: "pass" } },
  });

  await upgrade(bench, release);
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(await quickly(bench)).toMatchObject({ verdict: "unverified", ...UNTRUSTED });
  await bench.install();
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(bench.decisions()).toHaveLength(2);
  expect(cachedCopies(bench.home)).toEqual([expect.stringContaining(NEXT_VERSION)]);
});

test("0.172.0 skips an updated hook, so install trusts it and pins the release", async () => {
  const { bench, release } = await installRelease(OLD_CODEX);
  await trust(bench).apply();
  expect(await childrenAfterRun(bench)).toBe(0);

  await upgrade(bench, release);
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(await quickly(bench)).toMatchObject({
    verdict: "open",
    status: 1,
    checks: { ...UNTRUSTED.checks, "plugin-updates": { status: "warn", fix: INSTALL } },
  });

  await bench.install();
  // Without the pin, Codex would fetch this as it starts.
  writeRepository(release.path, { ...builtPlugin("codex"), version: "100.0.0" });
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(bench.decisions()).toHaveLength(2);
  expect(cachedCopies(bench.home)).toEqual([expect.stringContaining(NEXT_VERSION)]);
  expect(await runtime.install(bench)).toEqual([]);
});
