import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { gatedCopilot, PROGRAMS, task } from "./support.js";

test("a crash, a hang, a missing Node and a missing program each block what the policy would allow", async () => {
  const bench = await gatedCopilot("unattended: allow\n");
  const write = (name, text) => bench.write(join(PROGRAMS, name), text);
  // Copilot's launcher needs Node, so Node leaves the PATH only once Copilot is running.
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
    "no program": () => rmSync(join(bench.home, PROGRAMS), { recursive: true }),
  };
  const replies = Object.entries(faults).map(([name, cause]) => () => {
    cause();
    return task(bench, `After ${name}`);
  });
  await bench.headless(bench.model.parent("Do the jobs.", task(bench, "While healthy"), ...replies), {
    PATH: bin,
  });

  expect(bench.model.started()).toEqual(["While healthy"]);
  const results = bench.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results.slice(1).map(({ content }) => content)).toEqual(
    ["crashed", "did not answer", "Node.js was not found", "Denied"].map((text) =>
      expect.stringContaining(text),
    ),
  );
});
