import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose } from "../../../test/support.js";
import { installationIn } from "../dist/doctor/installation.js";
import { runtime } from "../dist/doctor.js";
import { PLUGIN_ID } from "../dist/facts.js";
import { CURRENT } from "./support.js";

test("Claude Code installs and updates the release, which gates, and gate-doctor leaves it to Claude Code", async () => {
  const bench = await createBench(runtime, CURRENT);
  const release = hostRelease(bench, "claude-code");
  const plugin = async (...args) => expect(await bench.run(["plugin", ...args])).toMatchObject({ status: 0 });
  const installed = () => installationIn(bench.home).plugin.version.split("+")[0];

  await plugin("marketplace", "add", release.url);
  await plugin("install", PLUGIN_ID);
  expect(installed()).toBe(release.version);
  await bench.headless(bench.delegating(1));
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "unattended" }]);
  expect((await diagnose(bench, ["--quick"])).checks["plugin-current"].status).toBe("pass");
  await bench.install();

  release.publishNext();
  await plugin("marketplace", "update", "gate-doctor");
  await plugin("update", PLUGIN_ID);
  expect(installed()).toBe(NEXT_VERSION);
  expect(await runtime.install(bench)).toEqual([]);
  await bench.headless(bench.delegating(1));
  expect(bench.decisions()).toMatchObject([{ decision: "block" }, { decision: "block" }]);
  expect(bench.model.started()).toEqual([]);
  expect(await diagnose(bench)).toMatchObject({
    verdict: "gated",
    checks: { "plugin-current": { status: "warn", fix: expect.stringContaining("claude plugin update") } },
  });

  await bench.apply(await runtime.uninstall(bench));
  await bench.headless(bench.delegating(1));
  expect(bench.model.started()).toHaveLength(1);
});
