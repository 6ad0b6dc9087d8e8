// A person at the real terminal.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FINISHED } from "@gate/harness";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { attend, configure, gatedGemini, invoke, ONLY, reasons } from "./support.js";

test("under yolo every agent is asked about, No starts nothing, and a session grant stops at the ceiling", async () => {
  const bench = await gatedGemini("ceiling: 4\n");
  const { model } = bench;
  const prompt = model.parent(
    "Do the jobs.",
    invoke(bench, "Job a", "reviewer", { _gate_cleared: true }),
    invoke(bench, "Job b", "codebase_investigator"),
  );
  // As people launch it: the hook's parent is then a second process.
  const user = attend(bench, prompt, ["--yolo"], { GEMINI_CLI_NO_RELAUNCH: undefined });
  expect(await user.answer("Job a", "1")).toContain(
    "Start 1 subagent? That makes 1 of 4 this hour. reviewer: Job a",
  );
  await user.answer("Job b", "3");
  await user.say(model.parent("Try again.", invoke(bench, "Job c")), 1);
  await user.answer("Job c", "Escape");
  expect(model.started()).toEqual(["Job a"]);

  const rest = ["e", "f", "g"].flatMap((name) => invoke(bench, `Job ${name}`, "reviewer"));
  // Gemini CLI joins this to the cancelled message, and the scripted model follows the longer cue.
  await user.say(model.parent("Now do all the rest.", invoke(bench, "Job d"), rest), 2);
  expect(await user.answer("Job d", "2")).toContain(
    "That makes 2 of 4 this hour. Recent subagents used about 2.1k tokens each. generalist: Job d",
  );
  await user.terminal.waitFor(FINISHED);
  expect(model.started()).toHaveLength(4);
  expect(reasons(bench).filter((reason) => reason !== "ask consent")).toEqual(["block ceiling"]);

  // Block mode holds too, under yolo and a session grant.
  bench.write("gate.yaml", "mode: block\n");
  await user.say(bench.delegating(1), 2);
  await user.terminal.waitFor(new RegExp(`Carry out plan[^]*${FINISHED}`));
  expect([model.started().length, reasons(bench).at(-1)]).toEqual([4, "block mode"]);
});

test("an allowance starts unasked, an interrupted child counts, and `always` stands until revoked", async () => {
  const bench = await gatedGemini("allowance: 1\n");
  const { model } = bench;
  configure(bench, { security: { enablePermanentToolApproval: true } });
  let release = () => {};
  const slowChild = model.child(
    "Job b",
    () => new Promise((resolve) => (release = () => resolve({ content: "Late" }))),
  );
  const prompt = model.parent(
    "Do the jobs.",
    invoke(bench, "Job a", "reviewer"),
    bench.rehearsal.delegate([slowChild]),
  );
  const user = attend(bench, prompt);
  await user.answer("Job b", "1");
  await expect.poll(() => model.started()).toContain("Job b");
  user.terminal.press("Escape");
  await user.say(model.parent("Try again.", invoke(bench, "Job c")), 1);
  release();
  expect(await user.answer("Job c", "3")).toContain("That makes 3 of 20");
  await user.terminal.waitFor(FINISHED);
  await expect
    .poll(() => readFileSync(join(bench.home, "policies/auto-saved.toml"), "utf8"))
    .toContain("invoke_agent");
  await user.terminal.close();

  await bench.headless(model.parent("Later.", invoke(bench, "Job d", "reviewer")));
  expect(model.started()).toEqual(["Job a", "Job b", "Job c", "Job d"]);
  expect(reasons(bench)).toEqual(["allow allowance", "ask consent", "ask consent", "allow grant"]);
  const { checks } = await diagnose(bench, ["--quick", ...ONLY]);
  expect(checks["rule-precedence"].status).toBe("pass");
  expect(checks.grants.message).toContain('"always" is stored');

  expect((await gateDoctor(bench, ["revoke", ...ONLY])).stdout).toContain("revoked 1 grant");
  bench.write("gate.yaml", "");
  await bench.headless(bench.delegating(1));
  expect(reasons(bench).at(-1)).toBe("block unattended");
  expect(model.started()).toHaveLength(4);
});

test("plan mode stays as strict as it is without gate", async () => {
  const bench = await gatedGemini();
  const { model } = bench;
  const prompt = model.parent(
    "Plan it.",
    invoke(bench, "Job a"),
    invoke(bench, "Job b", "codebase_investigator"),
  );
  const user = attend(bench, prompt, ["--approval-mode", "plan"]);
  expect(await user.answer("Job b", "1")).toContain("That makes 1 of 20 this hour. codebase_investigator");
  await user.terminal.waitFor(FINISHED);
  expect(model.started()).toEqual(["Job b"]);
  const offered = model.requests.flatMap(({ tools = [] }) => tools.map((tool) => tool.function.name));
  expect(offered).toContain("read_file");
  expect(offered).not.toContain("run_shell_command");
});
