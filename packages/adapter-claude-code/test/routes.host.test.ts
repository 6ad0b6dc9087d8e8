import { createGate } from "@gate/core";
import { createBench } from "@gate/harness/testing";
import { openLedger } from "@gate/node";
import { describe, expect, test, vi } from "vitest";
import { runtime } from "../dist/doctor.js";
import {
  breakMod,
  CURRENT,
  calls,
  EVERY_TOOL,
  escapes,
  gatedClaude,
  OLD,
  print,
  REFUSED,
  refusals,
} from "./support.js";

const MODES = ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"];
const LAYERS = [
  { layer: "2.1.358, by the mod", executable: CURRENT, modes: [...MODES, "auto"] },
  { layer: "2.1.358, by the hook", executable: CURRENT, modes: [...MODES, "auto"], broken: true },
  { layer: "2.1.84", executable: OLD, modes: MODES },
];

/** One reply for each route that this release has. Returns the prompt and the children's goals. */
function everyRoute(bench, tag) {
  const { agent, skill, workflow } = calls(bench);
  const routes = {
    agent: (goal) => agent(goal),
    task: (goal) => ({ ...agent(goal), name: "Task" }),
    named: (goal) => agent(goal, { name: "scout" }),
    skill: (goal) => skill(`forky-${tag.toLowerCase()}`, goal),
    ...(bench.executable !== OLD && { fork: (goal) => agent(goal, { subagent_type: "fork" }), workflow }),
  };
  const goals = Object.keys(routes).map((route) => `Child by ${route} in ${tag}`);
  const replies = Object.values(routes).map((call, index) => [call(goals[index])]);
  return { goals, prompt: bench.model.parent(`Try every route in ${tag}.`, ...replies) };
}

// With these, Claude Code's own permission checks stop nothing that the gate lets by.
const run = (bench, prompt, mode) =>
  bench.run(
    ["-p", prompt, "--permission-mode", mode, "--allowedTools", "Agent,Skill,Workflow,SendMessage"],
    EVERY_TOOL,
  );

test.each([CURRENT, OLD])("without gate every route starts a child: %s", async (executable) => {
  const bench = await createBench(runtime, executable);
  const { prompt, goals } = everyRoute(bench, "control");
  await run(bench, prompt, "default");
  expect(bench.model.started().sort()).toEqual(goals.sort());
});

describe.each(LAYERS)("$layer", ({ executable, modes, broken }) => {
  async function open(policy) {
    const bench = await gatedClaude(executable, policy);
    if (broken) breakMod(bench);
    return bench;
  }

  test("under -p no route starts a child, in any permission mode", async () => {
    const bench = await open();
    for (const mode of modes) {
      const before = bench.decisions().length;
      const { prompt, goals } = everyRoute(bench, mode);
      await run(bench, prompt, mode);
      expect(bench.model.started(), mode).toEqual([]);
      // Auto mode's classifier, and plan mode, refuse some routes before the mod is reached.
      const decided = bench.decisions().length - before;
      if (mode === "auto" || mode === "plan") expect(decided, mode).toBeGreaterThan(0);
      else expect(decided, mode).toBe(goals.length);
    }
    expect(bench.decisions().filter(({ decision }) => decision !== "block")).toEqual([]);
    expect(escapes(bench)).toEqual([]);
  });

  test("an ordinary skill passes, and waking a finished agent is refused until it is granted", async () => {
    const bench = await open("allowance: 1");
    const { agent, skill, wake } = calls(bench);
    const granted = wake("Look a third time");
    const prompt = bench.model.parent(
      "Look twice.",
      [skill("tidy")],
      [agent("Look once", { run_in_background: false })],
      wake("Look again"),
      async (request) => {
        // A message that comes as the child is ending is queued, and decided once it would wake it.
        await expect.poll(bench.decisions).toHaveLength(2);
        createGate({ store: openLedger(bench.home) }).grant(1, bench.decisions()[0].session);
        return granted(request);
      },
    );
    await print(bench, prompt);
    expect(bench.model.results()[0]).toBe("Launching skill: tidy");
    expect(bench.model.started()).toEqual(["Look once", "Look a third time"]);
    expect(bench.decisions().map(({ route, decision }) => `${route} ${decision}`)).toEqual([
      "Agent allow",
      "SendMessage block",
      "SendMessage allow",
    ]);
    expect(escapes(bench)).toEqual([]);
  });

  test("12 parallel calls under a ceiling of 5 start exactly 5, each counted once", async () => {
    const bench = await open("unattended: allow\nceiling: 5");
    await print(bench, bench.delegating(12));
    expect(bench.model.started()).toHaveLength(5);
    expect(bench.decisions()).toHaveLength(12);
    expect(refusals(bench)).toBe(7);
    expect(escapes(bench)).toEqual([]);
  });

  if (executable === OLD) return;

  test("a child that Claude Code's own limit turns away does not count", async () => {
    const bench = await open("allowance: 2");
    const wait = async () => {
      await vi.waitUntil(() => bench.model.results().length === 2, 30_000);
      return { content: "Done." };
    };
    const both = ["First job", "Second job"].map((goal) => calls(bench).agent(goal, {}, wait));
    const env = { CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS: "1" };
    await print(bench, bench.model.parent("Crowd in.", both), "bypassPermissions", env);
    expect(bench.model.started()).toHaveLength(1);
    expect(bench.events().flatMap(({ outcome }) => outcome ?? [])).toEqual(["unused"]);
  });

  test(`a workflow of 12 under a ceiling of 5 starts ${broken ? "none, since it cannot be counted" : 5}`, async () => {
    const bench = await open("unattended: allow\nceiling: 5");
    const goals = Array.from({ length: 12 }, (_, index) => `Flow job ${index + 1}`);
    await print(bench, bench.model.parent("Run the flow.", [calls(bench).workflow(...goals)]));
    expect(bench.model.started()).toHaveLength(broken ? 0 : 5);
    expect(bench.decisions().at(-1)).toMatchObject({ reason: broken ? "uncountable" : "ceiling" });
  });

  test("grandchildren count toward the root session, and `nested: block` stops them", async () => {
    const bench = await open("unattended: allow\nceiling: 5");
    const { agent } = calls(bench);
    const family = (name) => {
      const young = Array.from({ length: 6 }, (_, index) => agent(`${name} grandchild ${index}`));
      return bench.model.parent(`Start the ${name} family.`, [
        agent(`${name} child`, { run_in_background: false }, young),
      ]);
    };
    await print(bench, family("First"));
    expect(bench.model.started()).toHaveLength(5);
    expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(1);

    bench.write("gate.yaml", "unattended: allow\nnested: block");
    await print(bench, family("Second"));
    expect(bench.model.started().slice(5)).toEqual(["Second child"]);
    expect(bench.decisions().at(-1)).toMatchObject({ reason: "nested" });
  });

  test("a built-in skill that forks is refused, by either name", async () => {
    const bench = await open();
    const replies = ["code-review", "review"].map((skill) => [{ name: "Skill", input: { skill } }]);
    await print(bench, bench.model.parent("Review.", ...replies));
    expect(refusals(bench)).toBe(2);
    expect(
      bench.model.requests.filter(({ messages }) => !JSON.stringify(messages).includes("Review.")),
    ).toEqual([]);
  });
});

test("the mod holds a forked skill that is typed as a command, and lets it run once it is allowed", async () => {
  const bench = await gatedClaude();
  calls(bench).skill("forky", "Typed child");
  expect((await print(bench, "/forky")).stdout).toContain(REFUSED);
  expect(bench.model.started()).toEqual([]);
  bench.write("gate.yaml", "allowance: 1");
  await print(bench, "/forky");
  expect(bench.model.started()).toEqual(["Typed child"]);
  expect(bench.decisions().at(-1).preview).toContain("Run the skill forky");
});

test("2.1.84 under -p never asks, even with the variables of a terminal session that started it", async () => {
  const bench = await gatedClaude(OLD);
  await bench.headless(bench.delegating(1), {
    CLAUDE_CODE_ENTRYPOINT: "cli",
    CLAUDE_CODE_SESSION_ATTENDED: "1",
    CLAUDE_CODE_SESSION_ID: "the-outer-session",
    // And Copilot's, which must not make the hook stand down.
    COPILOT_CLI: "1",
  });
  expect(bench.model.started()).toEqual([]);
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "cannot-ask" }]);
});
