import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FINISHED } from "@gate/harness";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { BUILT_EXTENSION } from "../dist/assets.js";
import { attend, EXTENSION, gatedGemini, plainGemini, reasons } from "./support.js";

const ONLY = ["-r", "gemini-cli"];

test("gate-doctor installs and proves, and a project that switches hooks off is open", async () => {
  const bench = await plainGemini();
  expect(await gateDoctor(bench, ["install", "gemini-cli", "--yes"])).toMatchObject({ status: 0 });
  expect(await diagnose(bench, ONLY)).toMatchObject({ status: 0, verdict: "gated", version: "0.72.0" });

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

test("it holds after `gemini extensions update`, and the doctor sees `gemini extensions disable`", async () => {
  const bench = await plainGemini();
  const source = join(bench.cwd, "source");
  const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "gemini-extension.json"), "utf8"));
  const manifest = manifestIn(BUILT_EXTENSION);
  cpSync(BUILT_EXTENSION, source, { recursive: true });
  writeFileSync(join(source, "gemini-extension.json"), JSON.stringify({ ...manifest, version: "0.0.1" }));
  expect(await bench.run(["extensions", "install", source, "--consent"])).toMatchObject({ status: 0 });
  cpSync(BUILT_EXTENSION, source, { recursive: true });
  expect(await bench.run(["extensions", "update", manifest.name])).toMatchObject({ status: 0 });
  expect(manifestIn(join(bench.home, EXTENSION))).toEqual(manifest);
  rmSync(source, { recursive: true });

  await bench.run(["--yolo", "-p", bench.delegating(1)]);
  expect(bench.model.started()).toEqual([]);
  expect(reasons(bench)).toEqual(["block unattended"]);
  expect(await diagnose(bench, ["--quick", ...ONLY])).toMatchObject({ status: 0 });

  await bench.run(["extensions", "disable", manifest.name, "--scope", "workspace"]);
  expect(await diagnose(bench, ONLY)).toMatchObject({
    verdict: "open",
    checks: { "extension-enabled": { status: "fail" } },
  });
});
