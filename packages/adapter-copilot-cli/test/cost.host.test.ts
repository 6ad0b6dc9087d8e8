import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { gatedCopilot, task } from "./support.js";

test("after tune Copilot enforces the limits and reads the guidance, and uninstall leaves them", async () => {
  const bench = await gatedCopilot();
  const { model } = bench;
  const saved = '\ufeff// Mine\r\n{\r\n\t"beep": false, // quiet\r\n}\r\n';
  bench.write("settings.json", saved);
  bench.write(join(bench.cwd, ".github/copilot-instructions.md"), "Indent with tabs.");
  bench.write(join(bench.cwd, "AGENTS.md"), "Spell the British way.");

  const { stdout } = await gateDoctor(bench, ["tune", "--yes", "--guidance"]);
  expect(stdout).toContain("2 subagents of unlimited steps each, to a depth of 1");
  await bench.apply(await runtime.uninstall(bench));
  expect(readFileSync(join(bench.home, "settings.json"), "utf8")).toBe(
    saved.replace("{", '{\r\n\t"subagents": { "maxConcurrency": 2, "maxDepth": 1 },'),
  );

  const delegateWhenFull = async () => {
    await vi.waitUntil(() => model.results().join().includes("concurrent agent limit of 2"), 60_000);
    return task(bench, "A grandchild");
  };
  const three = [1, 2, 3].flatMap((n) => task(bench, `Child ${n}`, { mode: "background" }, delegateWhenFull));
  await bench.headless(model.parent("Fan out.", three));
  expect(model.started()).toEqual(Array(2).fill(expect.stringContaining("Child")));
  expect(model.results().join()).toContain("depth of 1 reached");
  for (const line of ["Delegation is expensive", "Indent with tabs.", "Spell the British way."])
    expect(JSON.stringify(model.requests)).toContain(line);
});
