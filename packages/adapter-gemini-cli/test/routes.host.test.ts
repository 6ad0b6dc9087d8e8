import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  AGENTS,
  configure,
  EXTENSION,
  everyAgent,
  gatedGemini,
  invoke,
  plainGemini,
  reasons,
} from "./support.js";

// The release test does the same under yolo.
test("headless, every agent starts without gate and none with it", async () => {
  const bench = await plainGemini();
  await bench.headless(everyAgent(bench, 1));
  await bench.install();
  await bench.headless(everyAgent(bench, 2));
  expect(bench.model.started()).toEqual(AGENTS.map((name) => `Job 1 of ${name}`));
  expect(reasons(bench)).toEqual(Array(3).fill("block unattended"));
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

test("under yolo other calls start no process, a silent hook leaves the policy to refuse, and the ceiling holds", async () => {
  const bench = await gatedGemini("unattended: allow\nceiling: 2\n");
  const trace = join(bench.home, "trace");
  bench.write(`${EXTENSION}/run-hook.sh`, `echo ran >> '${trace}'`);
  bench.write(join(bench.cwd, "needle.txt"), "");
  let tracedBefore = true;
  const delegate = () => {
    tracedBefore = existsSync(trace);
    return AGENTS.flatMap((name) => invoke(bench, `Job of ${name}`, name));
  };
  let startedUnheard = ["unknown"];
  const fiveAtOnce = async () => {
    startedUnheard = bench.model.started();
    await bench.install();
    return bench.rehearsal.delegate([1, 2, 3, 4, 5].map((job) => bench.model.child(`Parallel job ${job}`)));
  };
  const prompt = bench.model.parent(
    "Look around.",
    [{ name: "list_directory", input: { dir_path: "." } }],
    delegate,
    fiveAtOnce,
  );
  await bench.run(["--yolo", "-p", prompt]);
  expect(bench.model.results().join()).toContain("needle.txt");
  expect(tracedBefore).toBe(false);
  expect(readFileSync(trace, "utf8")).toBe("ran\n".repeat(3));
  expect(startedUnheard).toEqual([]);
  expect(bench.model.started()).toHaveLength(2);
  expect(reasons(bench).filter((reason) => reason === "block ceiling")).toHaveLength(3);
});
