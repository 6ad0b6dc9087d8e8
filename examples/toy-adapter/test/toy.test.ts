import { fileURLToPath } from "node:url";
import { conformance, createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { runtime } from "../dist/doctor.js";

const TOY = fileURLToPath(new URL("../../toy-agent/toy", import.meta.url));

conformance(runtime, TOY);

test("a person's no starts nothing, and a yes starts the children", async () => {
  const bench = await createBench(runtime, TOY);
  await bench.install();
  const terminal = bench.terminal();
  await terminal.waitFor(">");
  await terminal.type(bench.delegating(1, 2));
  await terminal.waitFor("Start 1 subagent?");
  await terminal.type("n");
  await terminal.waitFor("Start 2 subagents? That makes 2 of 20");
  await terminal.type("y");
  await terminal.waitFor("finished");
  expect(bench.model.started()).toHaveLength(2);
});
