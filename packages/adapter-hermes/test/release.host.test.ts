// The registry's test in apps/doctor installs and updates with Hermes's own plugin command.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { hostRelease, NEXT_VERSION } from "../../../test/release.js";
import { runtime } from "../dist/doctor.js";
import { configure, HERMES } from "./support.js";

test("a folder that is copied by hand gates, and so does the next version copied over it", async () => {
  const bench = await createBench(runtime, HERMES);
  const release = hostRelease(bench, "hermes");
  const copyAndRun = async () => {
    const folder = join(bench.home, "plugins/delegation-gate");
    cpSync(release.path, folder, { recursive: true, filter: (path) => !path.endsWith(".git") });
    await bench.headless(bench.delegating(1));
  };
  configure(bench, { plugins: { enabled: ["delegation-gate"] } });
  await copyAndRun();
  release.publishNext();
  await copyAndRun();
  expect((await bench.run(["plugins", "list", "--json", "--no-bundled"])).stdout).toContain(NEXT_VERSION);
  expect(bench.decisions()).toMatchObject([{ decision: "block" }, { decision: "block" }]);
  expect(bench.model.started()).toEqual([]);

  rmSync(join(bench.home, "plugins/delegation-gate"), { recursive: true });
  await bench.headless(bench.delegating(1));
  expect(bench.model.started()).toHaveLength(1);
});
