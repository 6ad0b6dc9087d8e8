import { createBench } from "@gate/harness/testing";
import { describe, expect, test } from "vitest";
import { runtime } from "../dist/doctor.js";
import {
  CODEX,
  call,
  configure,
  exec,
  expectDecisions,
  gatedCodex,
  OLDER_MODEL,
  olderChild,
  VERSIONS,
  YOLO,
} from "./support.js";

describe.each(VERSIONS)("Codex %s", (_, executable) => {
  test("headless, a child starts without the gate and none with it, with or without yolo", async () => {
    const bench = await createBench(runtime, executable);
    await exec(bench, bench.delegating(1));
    expect(bench.model.started()).toEqual(["Audit module 1"]);
    await bench.install();
    await exec(bench, bench.delegating(1));
    await exec(bench, bench.delegating(1), [YOLO]);
    await exec(bench, bench.delegating(1), [YOLO, "--ephemeral"]);
    expect(bench.model.started()).toEqual(["Audit module 1"]);
    expectDecisions(bench, "block unattended", "block unattended", "block cannot-ask");
  });
});

/** Runs a plan in which the first child is allowed, once with room for its wakes and once without. */
async function wakes(bench, flags, plan) {
  const woken = [];
  for (const allowance of [9, 1]) {
    bench.write("gate.yaml", `allowance: ${allowance}\n`);
    const wake = bench.model.child(`Carry on within ${allowance}`);
    const steps = plan(bench.model.child(`Begin within ${allowance}`), wake);
    await exec(bench, bench.model.parent(`Plan for ${allowance}.`, ...steps), flags);
    woken.push(bench.model.started().includes(wake));
  }
  return woken;
}

const routes = (bench) => bench.decisions().map(({ route, decision }) => `${route} ${decision}`);

test("the default model's followup_task is gated, under a namespace of the user's choice too", async () => {
  const bench = await gatedCodex();
  configure(bench, (config) => {
    config.features.multi_agent_v2 = { tool_namespace: "team" };
  });
  const woken = await wakes(bench, [], (goal, wake) => [
    call("team.spawn_agent", { task_name: "a", message: goal, fork_turns: "none" }),
    call("team.wait_agent", { timeout_ms: 10_000 }),
    call("team.followup_task", { target: "a", message: wake }),
  ]);
  expect(woken).toEqual([true, false]);
  expect(routes(bench)).toEqual([
    ...["teamspawn_agent allow", "teamfollowup_task allow"],
    ...["teamspawn_agent allow", "teamfollowup_task block"],
  ]);
});

test("the older tools are gated: spawn_agent, send_input and resume_agent", async () => {
  const bench = await gatedCodex();
  const woken = await wakes(bench, OLDER_MODEL, (goal, wake) => [
    call("multi_agent_v1.spawn_agent", { message: goal }),
    (request) => call("multi_agent_v1.close_agent", { target: olderChild(request) }),
    (request) => call("multi_agent_v1.resume_agent", { id: olderChild(request) }),
    (request) => call("multi_agent_v1.send_input", { target: olderChild(request), message: wake }),
  ]);
  expect(woken).toEqual([true, false]);
  expect(routes(bench)).toEqual([
    ...["spawn_agent allow", "multi_agent_v1resume_agent allow", "multi_agent_v1send_input allow"],
    ...["spawn_agent allow", "multi_agent_v1resume_agent block", "multi_agent_v1send_input block"],
  ]);
});

test("a spawn from code mode is gated", async () => {
  const bench = await gatedCodex();
  const { model } = bench;
  bench.write("gate.yaml", "allowance: 1\n");
  const spawn = (message) =>
    call("functions.exec", {
      input: `await tools.multi_agent_v1__spawn_agent(${JSON.stringify({ message })})`,
    });
  const second = async () => {
    await expect.poll(model.started).toHaveLength(1);
    return spawn("Second job");
  };
  model.child("Second job");
  await exec(bench, model.parent("Script it.", spawn(model.child("First job")), second), [
    "--model",
    "gpt-5.6-luna",
  ]);
  expect(model.started()).toEqual(["First job"]);
  expect(model.results().at(-1)).toContain("Do the task yourself");
  expect(routes(bench)).toEqual(["spawn_agent allow", "spawn_agent block"]);
});

test("under yolo a child's call counts toward the root, and a repeated call id earns nothing", async () => {
  const bench = await gatedCodex();
  const { model, rehearsal } = bench;
  bench.write("gate.yaml", "unattended: allow\nceiling: 2\n");
  const withSameId = (goal) => () => ({
    toolCalls: rehearsal
      .delegate([goal])
      .map(({ name, input }) => ({ name, arguments: JSON.stringify(input), id: "same" })),
  });
  const child = model.child("Lead the work", rehearsal.delegate([model.child("Help the lead")]));
  const afterGrandchild = async () => {
    await expect.poll(model.started).toHaveLength(2);
    return withSameId("One too many")();
  };
  await exec(bench, model.parent("Go deep.", withSameId(child), afterGrandchild), [YOLO]);
  expectDecisions(bench, "allow unattended", "allow unattended", "block ceiling");
  expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(1);
  expect(model.results().join()).toContain("ceiling of 2");
});

test("other calls run no hook, a queued message wakes nobody, and the model cannot call gate's tool", async () => {
  const bench = await gatedCodex(CODEX);
  const { model, rehearsal } = bench;
  bench.write("gate.yaml", "allowance: 1\n");
  const { stderr } = await exec(
    bench,
    model.parent(
      "Look around.",
      rehearsal.delegate([model.child("The only job")]),
      call("collaboration.wait_agent", { timeout_ms: 10_000 }),
      call("collaboration.send_message", { target: "task_1", message: "A note" }),
      call("collaboration.list_agents", {}),
      call("functions.exec", {
        input: 'text((await tools.exec_command({ cmd: "echo ran $((6*7))" })).output)',
      }),
      call("functions.exec", { input: "text('tools: ' + ALL_TOOLS.map(({ name }) => name))" }),
      call("mcp__delegation_gate.ask", { turn: "any" }),
      rehearsal.delegate([model.child("A second job")]),
    ),
    [YOLO],
  );
  expect(model.results().join()).toContain("ran 42");
  expect(model.results().find((result) => result.includes("tools: "))).toMatch(
    /^(?![\s\S]*gate)[\s\S]*exec_command/,
  );
  expect(model.results().join()).toMatch(/unsupported call: \S*ask/);
  // Codex announces each hook that it runs: two for each of the two spawns.
  expect(stderr.match(/^hook: PreToolUse$/gm)).toHaveLength(4);
  expectDecisions(bench, "allow allowance", "block unattended");
  const childRequests = model.requests.filter(
    ({ messages }) => !JSON.stringify(messages).includes("Look around."),
  );
  expect([model.started(), childRequests.length]).toEqual([["The only job"], 1]);
});
