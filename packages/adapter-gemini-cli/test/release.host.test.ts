import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { AGENTS, EXTENSION, everyAgent, ONLY, plainGemini, reasons } from "./support.js";

test("Gemini CLI installs, updates and disables the release, which holds every agent under yolo", async () => {
  const bench = await plainGemini();
  const release = hostRelease(bench, "gemini-cli");
  const extensions = async (...args) =>
    expect(await bench.run(["extensions", ...args])).toMatchObject({ status: 0 });
  const version = () =>
    JSON.parse(readFileSync(join(bench.home, EXTENSION, "gemini-extension.json"))).version;
  const round = (number) => bench.run(["--yolo", "-p", everyAgent(bench, number)]);

  await round(1);
  await extensions("install", release.url, "--consent");
  expect(version()).toBe(release.version);
  await round(2);
  expect(reasons(bench)).toEqual(Array(3).fill("block unattended"));
  expect(await runtime.install(bench)).toEqual([]);

  release.publishNext();
  await extensions("update", "delegation-gate");
  expect(version()).toBe(NEXT_VERSION);
  await round(3);
  expect(reasons(bench)).toEqual(Array(6).fill("block unattended"));
  expect(bench.model.started()).toEqual(AGENTS.map((name) => `Job 1 of ${name}`));
  expect(await runtime.install(bench)).toEqual([]);
  expect(await diagnose(bench, ONLY)).toMatchObject({
    status: 0,
    verdict: "gated",
    version: "0.72.0",
    checks: { "extension-installed": { status: "pass" } },
  });

  await extensions("disable", "delegation-gate", "--scope", "workspace");
  expect(await diagnose(bench, ONLY)).toMatchObject({
    verdict: "open",
    checks: { "extension-enabled": { status: "fail" } },
  });
});
