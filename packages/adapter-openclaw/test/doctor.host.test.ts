import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createBench } from "@gate/harness/testing";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { OPENCLAW, OPENCLAW_WITHOUT_APPROVAL, pathWith, runtime } from "./support.js";

test("a named profile is installed with its comments kept, passes its checks, and is open once disabled", async () => {
  const bench = await createBench(runtime, OPENCLAW);
  const env = { PATH: pathWith(OPENCLAW) };
  const home = `${bench.home}-work`;
  const path = join(home, "openclaw.json");
  renameSync(bench.home, home);
  writeFileSync(path, "// Mine\n{ plugins: { allow: ['telegram'] } } // Also mine\n");

  expect(await gateDoctor(bench, ["install", "openclaw", "-p", "work", "--yes"], env)).toMatchObject({
    status: 0,
  });
  expect(readFileSync(path, "utf8")).toBe(
    `// Mine\n{ plugins: { "entries": { "delegation-gate": { "hooks": { "allowConversationAccess": true }, "enabled": true } }, allow: ["delegation-gate", 'telegram'] } } // Also mine\n`,
  );
  // Only the proof stands between this and `gated`, and the conformance cases run it on this release.
  const healthy = await diagnose(bench, ["-p", "work", "--quick"], env);
  expect(healthy).toMatchObject({
    status: 0,
    verdict: "unverified",
    version: "2026.9.6",
    profile: "work",
    home,
  });
  expect(Object.values(healthy.checks).filter(({ status }) => status !== "pass")).toEqual([]);

  writeFileSync(path, "{ plugins: { entries: { 'delegation-gate': { enabled: false } } } }");
  expect(await diagnose(bench, ["-p", "work"], env)).toMatchObject({
    status: 1,
    verdict: "open",
    checks: { "plugin-enabled": { status: "fail", fix: "gate-doctor install openclaw -p work" } },
  });
});

test("2026.3.24 would ignore the question, so approve mode acts as block", async () => {
  const bench = await createBench(runtime, OPENCLAW_WITHOUT_APPROVAL);
  await bench.install();
  // Its gateway would not start on a key that it does not know.
  await bench.apply(await runtime.tune(bench));
  bench.write("gate.yaml", "allowance: 5\nunattended: allow\n");
  await bench.headless(bench.delegating(1));
  expect(bench.model.started()).toEqual([]);
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "downgrade" }]);
  expect(bench.model.results().join()).toContain("OpenClaw 2026.3.24 cannot ask on a plugin's behalf");

  // The proof's control shows that this release starts a child without the gate.
  const files = readTree(bench.home);
  const report = await diagnose(bench, [], { PATH: pathWith(OPENCLAW_WITHOUT_APPROVAL) });
  expect(readTree(bench.home)).toEqual(files);
  expect(report.checks.proof).toMatchObject({ status: "pass" });
  expect(report).toMatchObject({
    verdict: "gated",
    mode: { configured: "approve", effective: "block" },
    checks: { "approve-honoured": { status: "warn", fix: "openclaw update" } },
  });
});
