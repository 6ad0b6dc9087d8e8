import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prove } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { diagnose, gateDoctor, scratch } from "../../../test/support.js";
import { BUILT_PLUGIN } from "../dist/assets.js";
import { runtime } from "../dist/doctor.js";
import { COPILOT, reasons } from "./support.js";

const ONLY = ["-r", "copilot-cli"];

test("gate-doctor installs and proves, and a project that switches hooks off is open", async () => {
  const bench = await createBench(runtime, COPILOT);
  expect(await gateDoctor(bench, ["install", "copilot-cli", "--yes"])).toMatchObject({ status: 0 });
  // In the profile this switch leaves a hook file running.
  bench.write("settings.json", '{ "disableAllHooks": true }');
  expect(await diagnose(bench, ONLY)).toMatchObject({
    status: 0,
    verdict: "gated",
    version: "1.0.102",
    checks: { "hooks-enabled": { status: "warn" } },
  });
  bench.write("settings.json", "{}");

  const settings = join(bench.cwd, ".github/copilot/settings.json");
  bench.write(settings, '// Ours\n{ "disableAllHooks": true }');
  expect(await diagnose(bench, ONLY)).toMatchObject({
    status: 1,
    verdict: "open",
    checks: { "hooks-enabled": { status: "fail", fix: `remove disableAllHooks from ${settings}` } },
  });
  expect((await prove(runtime, bench)).result).toBe("open");
});

test("as a plugin it holds after `copilot plugin update`, and beside gate's own hook it gates once", async () => {
  const bench = await createBench(runtime, COPILOT);
  const source = scratch();
  const manifest = JSON.parse(readFileSync(join(BUILT_PLUGIN, "plugin.json"), "utf8"));
  cpSync(BUILT_PLUGIN, source, { recursive: true });
  writeFileSync(join(source, "plugin.json"), JSON.stringify({ ...manifest, version: "0.0.1" }));
  expect(await bench.run(["plugin", "install", source])).toMatchObject({ status: 0 });
  cpSync(BUILT_PLUGIN, source, { recursive: true });
  expect((await bench.run(["plugin", "update", manifest.name])).stdout).toContain(manifest.version);

  await bench.headless(bench.delegating(1));
  expect(reasons(bench)).toEqual(["block unattended"]);
  expect(await diagnose(bench, ONLY)).toMatchObject({
    verdict: "gated",
    checks: { "hook-installed": { status: "pass" } },
  });

  await bench.install();
  bench.write("gate.yaml", "allowance: 1\n");
  await bench.headless(bench.delegating(1));
  expect(reasons(bench)).toEqual(["block unattended", "allow allowance"]);
  expect(bench.model.started()).toHaveLength(1);
});
