import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { gatedCopilot, PROGRAMS, reasons, task, usage } from "./support.js";

const yolo = (bench, prompt, env = {}) => bench.run(["--yolo", "-p", prompt], env);

test("headless under --yolo no child starts; `nested: block` stops a child, and not the root", async () => {
  const bench = await gatedCopilot();
  const allowRoot = () => {
    bench.write("gate.yaml", "unattended: allow\nnested: block\n");
    return task(bench, "Depth 1", {}, task(bench, "Depth 2"));
  };
  await yolo(bench, bench.model.parent("Go deep.", task(bench, "Unasked"), allowRoot));
  expect(bench.model.started()).toEqual(["Depth 1"]);
  expect(reasons(bench)).toEqual(["block unattended", "allow unattended", "block nested"]);
});

test("descendants count toward the root's ceiling under --yolo, each with its own tokens", async () => {
  const bench = await gatedCopilot("unattended: allow\nceiling: 3\n");
  const chain = task(
    bench,
    "Depth 1",
    {},
    [{ name: "list_agents", input: {} }],
    task(bench, "Depth 2", {}, task(bench, "Depth 3", {}, task(bench, "Depth 4"))),
  );
  await yolo(bench, bench.model.parent("Go deep.", chain, task(bench, "A sibling")));
  expect(bench.model.started()).toEqual(["Depth 1", "Depth 2", "Depth 3"]);
  expect(reasons(bench).slice(3)).toEqual(["block ceiling", "block ceiling"]);
  expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(1);
  const { session } = bench.decisions()[0];
  await expect
    .poll(() => usage(bench).sort((a, b) => b.tokens - a.tokens))
    .toMatchObject(
      [3, 2, 2].map((requests) => ({ session, model: "gpt-4.1", tokens: requests * TOKENS_PER_REPLY })),
    );
});

test("write_agent wakes a child only with a yes, and a scope cannot be counted", async () => {
  const bench = await gatedCopilot("allowance: 2\n");
  const { model } = bench;
  const toChild = (name, input) => () => [
    {
      name,
      input: {
        agent_id: model
          .results()
          .join()
          .match(/agent_id: ([\w-]+)/)[1],
        ...input,
      },
    },
  ];
  const wait = toChild("read_agent", { wait: true });
  await bench.headless(
    model.parent(
      "Keep it busy.",
      task(bench, "First turn", { mode: "background" }),
      wait,
      toChild("write_agent", { message: model.child("Second turn") }),
      wait,
      toChild("write_agent", { message: model.child("Third turn") }),
      [{ name: "write_agent", input: { scope: "children", message: model.child("Fourth turn") } }],
    ),
  );
  const heard = model.requests.flatMap(({ messages }) => messages.filter(({ role }) => role === "user"));
  expect(JSON.stringify(heard)).toContain("Second turn");
  expect(JSON.stringify(heard)).not.toMatch(/Third turn|Fourth turn/);
  expect(reasons(bench)).toEqual([
    "allow allowance",
    "allow allowance",
    "block unattended",
    "block uncountable",
  ]);
  await expect.poll(() => usage(bench)).toMatchObject([{ tokens: 2 * TOKENS_PER_REPLY }]);
});

test("other tool calls start no process of gate's, and under --yolo block mode outranks an allowance", async () => {
  const bench = await gatedCopilot("allowance: 5\n");
  const wrapper = join(bench.home, PROGRAMS, "run-hook.sh");
  const trace = join(bench.home, "trace");
  bench.write(wrapper, `echo ran >> '${trace}'\n${readFileSync(wrapper, "utf8")}`);
  let tracedBefore = true;
  const delegate = () => {
    tracedBefore = existsSync(trace);
    return task(bench, "Job a");
  };
  const others = [
    { name: "bash", input: { command: "echo $((6 * 7))", description: "Multiply" } },
    { name: "list_agents", input: {} },
  ];
  await yolo(bench, bench.model.parent("Look around.", others, delegate), { DELEGATION_GATE_MODE: "block" });
  expect(bench.model.results().join()).toContain("42");
  expect(tracedBefore).toBe(false);
  expect(readFileSync(trace, "utf8")).toBe("ran\n");
  expect(bench.model.started()).toEqual([]);
  expect(reasons(bench)).toEqual(["block mode"]);
});
