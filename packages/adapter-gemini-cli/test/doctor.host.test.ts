import { join } from "node:path";
import { FINISHED } from "@gate/harness";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { attend, gatedGemini, ONLY, plainGemini } from "./support.js";

test("gate-doctor installs, and a project that switches hooks off is open", async () => {
  const bench = await plainGemini();
  expect(await gateDoctor(bench, ["install", "gemini-cli", "--yes"])).toMatchObject({ status: 0 });

  const settings = join(bench.cwd, ".gemini/settings.json");
  bench.write(settings, '// Ours\n{ "hooksConfig": { "enabled": false } }');
  expect(await diagnose(bench, ONLY)).toMatchObject({
    status: 1,
    verdict: "open",
    checks: { "hooks-enabled": { status: "fail", fix: `remove hooksConfig.enabled from ${settings}` } },
  });
});

test("a rule that outranks the gate's does let a child start unasked, and the doctor says open", async () => {
  const bench = await gatedGemini();
  bench.write("policies/mine.toml", '[[rule]]\ntoolName = "generalist"\ndecision = "allow"\npriority = 1\n');
  await attend(bench, bench.delegating(1)).terminal.waitFor(FINISHED);
  expect(bench.model.started()).toHaveLength(1);
  expect(await diagnose(bench, ONLY)).toMatchObject({
    status: 1,
    verdict: "open",
    checks: { "rule-precedence": { status: "fail", fix: expect.stringContaining("mine.toml") } },
  });
});
