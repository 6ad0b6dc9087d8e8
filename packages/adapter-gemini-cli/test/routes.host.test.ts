import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AGENTS, configure, EXTENSION, gatedGemini, invoke, plainGemini, reasons } from "./support.js";

const everyAgent = (bench, round) =>
  bench.model.parent(
    `Round ${round}.`,
    ...AGENTS.map((name) => invoke(bench, `Job ${round} of ${name}`, name)),
  );

test.each([[[]], [["--yolo"]]])(
  "headless with %j, every agent starts without gate and none with it",
  async (flags) => {
    const bench = await plainGemini();
    await bench.run([...flags, "-p", everyAgent(bench, 1)]);
    await bench.install();
    await bench.run([...flags, "-p", everyAgent(bench, 2)]);
    expect(bench.model.started()).toEqual(AGENTS.map((name) => `Job 1 of ${name}`));
    expect(reasons(bench)).toEqual(Array(3).fill("block unattended"));
  },
);

test("headless under yolo, the ceiling holds among parallel calls", async () => {
  const bench = await gatedGemini("unattended: allow\nceiling: 2\n");
  await bench.run(["--yolo", "-p", bench.delegating(5)]);
  expect(bench.model.started()).toHaveLength(2);
  expect(reasons(bench).filter((reason) => reason === "block ceiling")).toHaveLength(3);
});

test("a cleared call still meets the user's own deny rule, and keeps what the user's own hook rewrote", async () => {
  const bench = await gatedGemini("unattended: allow\n");
  bench.write("policies/mine.toml", '[[rule]]\ntoolName = "reviewer"\ndecision = "deny"\npriority = 1\n');
  const rewritten = { agent_name: "generalist", prompt: bench.model.child("The cheaper job") };
  const reply = JSON.stringify({
    hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: rewritten },
  });
  const command = `if grep -q costly; then echo '${reply}'; fi`;
  configure(bench, {
    hooks: { BeforeTool: [{ matcher: "invoke_agent", hooks: [{ type: "command", command }] }] },
  });
  await bench.headless(
    bench.model.parent("Do the jobs.", invoke(bench, "A review", "reviewer"), invoke(bench, "A costly job")),
  );
  expect(bench.model.started()).toEqual(["The cheaper job"]);
  expect(reasons(bench)).toEqual(["allow unattended", "allow unattended"]);
});

test("other tool calls start no process of gate's, and a hook that says nothing leaves the policy to refuse", async () => {
  const bench = await gatedGemini();
  const trace = join(bench.home, "trace");
  bench.write(`${EXTENSION}/run-hook.sh`, `echo ran >> '${trace}'`);
  bench.write(join(bench.cwd, "needle.txt"), "");
  let tracedBefore = true;
  const delegate = () => {
    tracedBefore = existsSync(trace);
    return AGENTS.flatMap((name) => invoke(bench, `Job of ${name}`, name));
  };
  const prompt = bench.model.parent(
    "Look around.",
    [{ name: "list_directory", input: { dir_path: "." } }],
    delegate,
  );
  await bench.run(["--yolo", "-p", prompt]);
  expect(bench.model.results().join()).toContain("needle.txt");
  expect(tracedBefore).toBe(false);
  expect(readFileSync(trace, "utf8")).toBe("ran\n".repeat(3));
  expect(bench.model.started()).toEqual([]);
});
