import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { COPILOT, reasons, usage } from "./support.js";

const PLUGIN = "delegation-gate@gate";

test("Copilot installs and updates the release, which gates, and beside gate's own hook it gates once", async () => {
  const bench = await createBench(runtime, COPILOT);
  const release = hostRelease(bench, "copilot-cli");
  const plugin = (...args) => bench.run(["plugin", ...args]);
  const installedCheck = async () =>
    (await runtime.inspect(bench)).checks.find(({ id }) => id === "hook-installed");

  expect(await plugin("marketplace", "add", release.url)).toMatchObject({ status: 0 });
  expect(await plugin("install", PLUGIN)).toMatchObject({ status: 0 });
  await bench.headless(bench.delegating(1));
  expect(reasons(bench)).toEqual(["block unattended"]);
  expect(await installedCheck()).toMatchObject({ status: "pass" });

  release.publishNext();
  expect((await plugin("update", PLUGIN)).stdout).toContain(NEXT_VERSION);
  expect(await diagnose(bench, ["-r", "copilot-cli"])).toMatchObject({
    verdict: "gated",
    checks: { "hook-installed": { status: "warn", message: expect.stringContaining(NEXT_VERSION) } },
  });

  bench.write("gate.yaml", "allowance: 1\n");
  await bench.headless(bench.delegating(1, 1));
  await expect.poll(() => usage(bench)).toHaveLength(1);
  await bench.install();
  await bench.headless(bench.delegating(1));
  expect(reasons(bench).slice(1)).toEqual(["allow allowance", "block unattended", "allow allowance"]);
  expect(bench.model.started()).toHaveLength(2);
});
