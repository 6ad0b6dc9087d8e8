import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { diagnose } from "../../../test/support.js";
import { findRelease } from "../dist/doctor/release.js";
import { runtime } from "../dist/doctor.js";
import { chat, jobs, LINES, openCode } from "./support.js";

test.each(LINES)("OpenCode $line installs and updates gate with its own commands", async (host) => {
  const bench = await openCode(host);
  const { url, version, publishNext } = hostRelease(bench, "opencode");
  const spec = `delegation-gate@git+${url}`;
  const [install, update] =
    host.line === 1
      ? [
          ["-g", `${spec}#v${version}`],
          ["-g", "-f", `${spec}#v${NEXT_VERSION}`],
        ]
      : [
          ["add", spec],
          ["update", spec],
        ];
  const plugin = async (args) => {
    const { status, stdout, stderr } = await bench.run(["plugin", ...args]);
    expect(status, stdout + stderr).toBe(0);
  };
  const installed = () =>
    JSON.parse(readFileSync(join(findRelease(bench).folder, "package.json"), "utf8")).version;
  if (host.line === 2) onTestFinished(() => bench.run(["service", "stop"]));

  const secondCopy = await runtime.install(bench);
  await plugin(install);
  expect(installed()).toBe(version);
  expect(await runtime.install(bench)).toEqual([]);
  const report = await diagnose(bench, ["-r", "opencode"]);
  expect(Object.values(report.checks).filter(({ status }) => status !== "pass")).toEqual([]);
  expect(report.verdict).toBe("gated");

  // With gate-doctor's copy beside it, each child is still counted once.
  await bench.apply(secondCopy.slice(0, 1));
  bench.write("gate.yaml", "allowance: 1\n");
  await bench.headless(bench.delegating(1, 1));
  expect(bench.decisions()).toMatchObject([{ decision: "allow" }, { decision: "block" }]);
  await bench.apply(await runtime.uninstall(bench));
  bench.write("gate.yaml", "");

  // The service of OpenCode 2 updates only the plugins that it has loaded.
  const alreadyOpen = host.line === 2 ? await chat(bench, []) : undefined;
  publishNext();
  await plugin(update);
  expect(installed()).toBe(NEXT_VERSION);
  const { send, answer } = alreadyOpen ?? (await chat(bench, []));
  const ended = await send(jobs(bench, "After the update"));
  expect(await answer("deny")).toContain("After the update");
  await ended();
  expect(bench.model.started()).toEqual(["Audit module 1"]);
});
