import { join } from "node:path";
import { prove } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { COPILOT } from "./support.js";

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
