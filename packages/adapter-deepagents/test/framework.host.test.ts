import { once } from "node:events";
import { createServer } from "node:http";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { toolRetryMiddleware } from "langchain";
import { expect, onTestFinished, test } from "vitest";
import { frameworkCases } from "../../../test/frameworks.js";

const { setUp, delegate, chore } = await frameworkCases(new URL("./app.js", import.meta.url));

test("pausing with no checkpointer blocks, and holds no child", async () => {
  const { send, jobs, started, model, counted } = await setUp({
    pause: true,
    agent: { checkpointer: undefined },
  });
  await send([jobs("Job A")]);
  expect([started(), counted()]).toEqual([[], 0]);
  expect(model.results()).toEqual([expect.stringMatching(/refused by gate.*No checkpointer/)]);
});

test("one resume value answers one question, and a bare word answers none", async () => {
  const { app, script, jobs, started, counted, model } = await setUp({ pause: true });
  let run = await app.send(script(jobs("Job A", "Job B", "Job C")), "s");
  for (const [job, left] of [
    ["Job B", 2],
    ["Job A", 1],
  ]) {
    const { id } = run.questions.find(({ preview }) => preview.includes(job));
    run = await run.resumeAll({ id, answer: "once" });
    expect(run.questions).toHaveLength(left);
  }
  await run.resumeAll("once");
  expect([started(), counted()]).toEqual([["Job A", "Job B"], 2]);
  expect(model.results()).toContainEqual(expect.stringContaining("not resumed with { id, answer }"));
});

test.each([
  [{ gated: false }, 4],
  [{ answers: ["once", "once", "deny"] }, 2],
  [{ answers: ["once"], pause: true }, 1],
  [{ policy: { allowance: 3 }, pause: true }, 3],
])("each retry of a failed child needs its own consent: %j", async (options, runs) => {
  const before = [toolRetryMiddleware({ maxRetries: 3, initialDelayMs: 1, retryOn: () => true })];
  const { send, model, requestsOf } = await setUp({ ...options, before });
  const fail = () => ({ status: 400, error: { message: "Broken", type: "invalid_request_error" } });
  await send([[delegate(model.child("Job A", fail))]]);
  expect(requestsOf("Job A")).toBe(runs);
});

test("with no thread, each run is a session", async () => {
  const { app, script, jobs, started } = await setUp({
    answers: ["session", "deny"],
    agent: { checkpointer: undefined },
  });
  await app.send(script(jobs("Job A"), jobs("Job B")));
  await app.send(script(jobs("Job C")));
  expect(started()).toEqual(["Job A", "Job B"]);
});

test("the default subagent and a fork are gated, and a fork's tokens leave out its parent's", async () => {
  const subagents = [{ name: "twin", description: "Forks", mode: "fork" }];
  const { send, model, started, events } = await setUp({ answers: ["deny", "once"], agent: { subagents } });
  await send([[delegate(model.child("Job A"), "general-purpose")], [delegate(model.child("Job B"), "twin")]]);
  expect(started()).toEqual(["Job B"]);
  expect(events("usage")).toMatchObject([{ tokens: TOKENS_PER_REPLY }]);
});

test.each([false, true])(
  "a child that pauses for its own approval counts once (pause: %s)",
  async (pause) => {
    const answers = ["once", { decisions: [{ type: "approve" }] }];
    const bench = await setUp({ pause, answers, agent: { interruptOn: { ls: true } } });
    await bench.send([[delegate(bench.model.child("Job A", [chore]))]]);
    expect([bench.asked.length, bench.requestsOf("Job A"), bench.counted()]).toEqual([2, 2, 1]);
  },
);

test.each([
  [false, true],
  [true, false],
])("an async subagent's server (gated: %s) is reached: %s", async (gated, expected) => {
  let reached = false;
  const server = createServer((_, response) => {
    reached = true;
    response.writeHead(400).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const subagents = [{ name: "remote", description: "Far away", graphId: "remote", url }];
  const { send, events } = await setUp({ gated, agent: { subagents } });
  await send([
    [{ name: "start_async_task", input: { description: "Job A", agentName: "remote" } }],
    [{ name: "update_async_task", input: { taskId: "1", message: "More" } }],
    [{ name: "list_async_tasks", input: {} }],
  ]);
  expect(reached).toBe(expected);
  expect(events("decision").map(({ route }) => route)).toEqual(
    gated ? ["start_async_task", "update_async_task"] : [],
  );
});
