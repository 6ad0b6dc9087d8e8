import { expect, test } from "vitest";
import { hookFaults } from "../../../test/support.js";
import { EXTENSION, gatedGemini, invoke } from "./support.js";

test("a crash, a hang, a missing Node and a missing program each block what the policy would allow", async () => {
  const bench = await gatedGemini("unattended: allow\n");
  const { bin, faults } = hookFaults(bench, EXTENSION);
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
