import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { z } from "zod";
import { frameworkCases } from "../../../test/frameworks.js";

const { setUp, delegate, chore } = await frameworkCases(new URL("./app.js", import.meta.url));

async function approveAll(run, options) {
  for (const item of run.state.getInterruptions()) run.state.approve(item, options);
  return run.resume();
}

test("the SDK's own approve is a yes for once, and alwaysApprove stops at the ceiling", async () => {
  const { app, script, jobs, started, model, counted } = await setUp({ pause: true, policy: { ceiling: 3 } });
  const first = await app.send(script(...[..."ABCD"].map((job) => jobs(`Job ${job}`))), "s");
  const second = await approveAll(first);
  expect([started(), second.questions.length]).toEqual([["Job A"], 1]);
  await approveAll(second, { alwaysApprove: true });
  expect([started(), counted()]).toEqual([["Job A", "Job B", "Job C"], 3]);
  expect(model.results().at(-1)).toContain("the ceiling of 3");
});

test.each([
  [{ alwaysApprove: true }, 2],
  [{}, 4],
])("a paused batch that passes the ceiling, approved with %j, starts %i", async (options, expected) => {
  const { app, script, jobs, started } = await setUp({ pause: true, policy: { ceiling: 2 } });
  await approveAll(await app.send(script(jobs("Job A", "Job B", "Job C", "Job D")), "s"), options);
  expect(started()).toHaveLength(expected);
});

test("a run that is resumed with no answer starts nothing", async () => {
  const { app, script, jobs, started, counted } = await setUp({ pause: true });
  const again = await (await app.send(script(jobs("Job A")), "s")).resume();
  expect([started(), again.questions.length, counted()]).toEqual([[], 1, 1]);
});

test.each([false, true])(
  "the tool's own rule still pauses, and reads parsed input (pause: %s)",
  async (pause) => {
    const toolOptions = {
      parameters: z.object({ input: z.string().trim() }),
      needsApproval: async (_, { input }) => input === "Job A",
    };
    const { app, script, model, started, counted } = await setUp({
      pause,
      toolOptions,
      policy: { allowance: 1 },
    });
    const run = await app.send(script([delegate(` ${model.child("Job A")} `)]), "s");
    expect([started(), run.questions, run.state.getInterruptions().length]).toEqual([[], [], 1]);
    await approveAll(await app.restore(run.save()));
    expect([started(), counted()]).toEqual([["Job A"], 1]);
  },
);

test.each([false, true])(
  "a child that pauses for its own approval counts once (pause: %s)",
  async (pause) => {
    const bench = await setUp({ pause, looksNeedApproval: true, policy: { allowance: 1 } });
    const run = await bench.app.send(bench.script([delegate(bench.model.child("Job A", [chore]))]), "s");
    await approveAll(await bench.app.restore(run.save()));
    expect([bench.requestsOf("Job A"), bench.counted()]).toEqual([2, 1]);
    expect(bench.events("usage").at(-1).tokens).toBe(2 * TOKENS_PER_REPLY);
  },
);

test("by default, runs are one session if they share their context", async () => {
  const { app, script, jobs, started, asked } = await setUp({
    settings: { session: undefined },
    answers: ["session", "session"],
  });
  const chat = {};
  await app.run(script(jobs("Job A")), chat);
  await app.run(script(jobs("Job B")), chat);
  await app.run(script(jobs("Job C"), jobs("Job D")), Object.freeze({}));
  await app.run(script(jobs("Job E")));
  expect(started()).toEqual(["Job A", "Job B", "Job C", "Job D"]);
  expect(asked.map(({ request }) => request.children[0].goal)).toEqual(["Job A", "Job C", "Job E"]);
});

test.each([false, true])("a session that cannot be named blocks (pause: %s)", async (pause) => {
  const settings = { session: (context) => context.user.id };
  const { send, jobs, started, model } = await setUp({ pause, settings, policy: { allowance: 1 } });
  await send([jobs("Job A")]);
  expect([started(), model.results()]).toEqual([[], [expect.stringContaining("it could not decide")]]);
});

test("a child that runs out of turns is metered", async () => {
  const { send, model, events, asked } = await setUp({
    answers: ["once"],
    toolOptions: { runOptions: { maxTurns: 2 } },
  });
  await send([[delegate(model.child("Job A", [chore], [chore], [chore]))]]);
  expect(asked[0].preview).toContain("Start 1 subagent on big, up to 2 steps?");
  expect(events("usage")).toMatchObject([{ tokens: 2 * TOKENS_PER_REPLY }]);
});

test.each([
  [{ worker: { outputType: z.object({ found: z.number() }) } }, '{"found":2}'],
  [
    { toolOptions: { customOutputExtractor: ({ finalOutput }) => `Said ${finalOutput}` } },
    'Said {"found":2}',
  ],
])("the parent reads what it would without the gate: %#", async (options, expected) => {
  for (const gated of [false, true]) {
    const { send, model } = await setUp({ ...options, gated, policy: { allowance: 1 } });
    await send([[delegate(model.child("Job A", () => ({ content: '{"found":2}' })))]]);
    expect(model.results()).toEqual([expected]);
  }
});
