import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { EXTENSION, gatedGemini, invoke } from "./support.js";

test("a crash, a hang, a missing Node and a missing program each block what the policy would allow", async () => {
  const bench = await gatedGemini("unattended: allow\n");
  const write = (name, text) => bench.write(join(EXTENSION, name), text);
  // Gemini CLI needs Node too, so Node leaves the PATH only once it is running.
  const bin = scratch();
  for (const name of ["sh", "bash", "sleep"]) symlinkSync(`/bin/${name}`, join(bin, name));
  symlinkSync(process.execPath, join(bin, "node"));
  const faults = {
    crash: () => write("hook.cjs", "throw new Error('broken')"),
    hang: () => write("hook.cjs", "setInterval(() => {}, 1000)"),
    "no Node": () => {
      write("node-path", "/nowhere/node\n");
      rmSync(join(bin, "node"));
    },
    "no program": () => rmSync(join(bench.home, EXTENSION), { recursive: true }),
  };
  const replies = Object.entries(faults).map(([name, cause]) => () => {
    cause();
    return invoke(bench, `After ${name}`);
  });
  const prompt = bench.model.parent("Do the jobs.", invoke(bench, "While healthy"), ...replies);
  await bench.run(["--yolo", "-p", prompt], { PATH: bin });

  expect(bench.model.started()).toEqual(["While healthy"]);
  expect(bench.model.results().slice(1)).toEqual(
    ["crashed", "did not answer", "Node.js was not found", "run-hook.sh"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});
