import { expect, test } from "vitest";
import { hookFaults } from "../../../test/support.js";
import { gatedCopilot, PROGRAMS, task } from "./support.js";

test("a crash, a hang, a missing Node and a missing program each block what the policy would allow", async () => {
  const bench = await gatedCopilot("unattended: allow\n");
  const { bin, faults } = hookFaults(bench, PROGRAMS);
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
