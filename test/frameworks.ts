// The cases that every framework's adapter passes, on the real framework. `test/app.js` in its package drives it.
import { homedir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { createGate } from "../packages/core/dist/index.js";
import { createStage, startModel, TOKENS_PER_REPLY } from "../packages/harness/dist/index.js";
import { openLedger } from "../packages/node/dist/index.js";
import { runProgram } from "../packages/node/dist/setup/index.js";
import { scratch } from "./support.js";

const REFUSED = /^Delegation refused by gate: .*Do the task yourself\.$/;

/** Loads an application into a scrubbed environment, registers the cases, and returns their `setUp`. */
export async function frameworkCases(appUrl) {
  const stage = createStage({ env: process.env, cwd: process.cwd(), userHome: homedir() });
  const env = { ...stage.env, LANGSMITH_TRACING: "false", OPENAI_AGENTS_DISABLE_TRACING: "1" };
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  afterAll(stage.dispose);
  const { createApp, delegate, chore } = await import(appUrl.href);

  /** `answers` are given through `ask` or, with `pause`, by resuming. `gated: false` is the control. */
  async function setUp({ policy, answers = [], gated = true, store, ...options } = {}) {
    const model = await startModel();
    onTestFinished(model.stop);
    const home = scratch();
    const asked = [];
    const answer = (question) => answers[asked.push(question) - 1];
    const ask = options.pause || answers.length === 0 ? undefined : answer;
    const gate = createGate({ policy, ask, store: store ?? openLedger(home) });
    const app = createApp({ url: model.url, gate: gated ? gate : undefined, ...options });
    let prompts = 0;
    const script = (...replies) => model.parent(`Plan ${++prompts}.`, ...replies);
    return {
      model,
      home,
      gate,
      app,
      asked,
      script,
      jobs: (...goals) => goals.map((goal) => delegate(model.child(goal))),
      async send(replies, session = "s") {
        let run = await app.send(script(...replies), session);
        while (run.questions.length > 0) run = await run.resume(answer);
      },
      started: () => model.started().sort(),
      requestsOf: (goal) => model.requests.filter(({ messages }) => messages.some(isBrief(goal))).length,
      counted: () => gate.standing("s").counted.ceiling,
      events: (type) => [...openLedger(home).history()].filter((event) => event.type === type),
    };
  }

  const isBrief = (goal) => (message) =>
    message.role === "user" && JSON.stringify(message.content).includes(goal);
  const tree = ({ model, jobs }) => [[delegate(model.child("Manage", jobs("Dig"), [chore]), "manager")]];

  test.each([false, true])("control: without the gate every child starts (streamed: %s)", async (stream) => {
    const bench = await setUp({ gated: false, stream });
    await bench.send([bench.jobs("Job A", "Job B"), ...tree(bench)]);
    expect(bench.started()).toEqual(["Dig", "Job A", "Job B", "Manage"]);
  });

  test("with nobody there no child starts, and other tools are left alone", async () => {
    const { send, jobs, started, model, events } = await setUp();
    await send([[chore], jobs("Job A")]);
    expect(started()).toEqual([]);
    expect(model.results()).toEqual([expect.not.stringMatching(REFUSED), expect.stringMatching(REFUSED)]);
    expect(events("decision")).toMatchObject([{ session: "s", reason: "unattended" }]);
  });

  test("parallel questions come one at a time, and a yes for the session covers the rest", async () => {
    const { send, jobs, started, asked } = await setUp({ answers: ["session"] });
    await send([jobs("Job A", "Job B", "Job C")]);
    expect([started().length, asked.length]).toEqual([3, 1]);
  });

  for (const [way, options] of Object.entries({
    asking: {},
    pausing: { pause: true },
    "asking, streamed": { stream: true },
    "pausing, streamed": { pause: true, stream: true },
  })) {
    test(`${way}: deny, once, session, and afresh at the ceiling`, async () => {
      const answers = ["deny", "once", "session", "deny", "yes please"];
      const bench = await setUp({ ...options, answers, policy: { ceiling: 3 } });
      const { send, jobs, asked } = bench;
      await send([jobs("Job A"), jobs("Job B"), jobs("Job C")]);
      await send([jobs("Job D"), jobs("Job E")]);
      await send([jobs("Job F")], "another");
      expect(bench.started()).toEqual(["Job B", "Job C", "Job D"]);
      expect(asked.map(({ preview, afresh }) => [preview.split("\n")[1], afresh])).toEqual(
        [..."ABCEF"].map((job) => [`Job ${job}`, job === "E"]),
      );
      expect(bench.counted()).toBe(3);
      expect(bench.model.results()).toContainEqual(expect.stringMatching(REFUSED));
      expect(bench.model.results()).toContain("The scripted child has finished.");
    });

    test(`${way}: a grandchild is asked for, counted in the root's session, and metered apart`, async () => {
      const bench = await setUp({ ...options, answers: ["once", "once"] });
      await bench.send(tree(bench));
      expect([bench.requestsOf("Manage"), bench.requestsOf("Dig")]).toEqual([3, 1]);
      expect([bench.asked.length, bench.counted()]).toEqual([2, 2]);
      const usage = new Map(bench.events("usage").map((event) => [event.child, event]));
      expect(bench.events("decision").map(({ id }) => usage.get(id))).toMatchObject([
        { session: "s", model: "big", tokens: 3 * TOKENS_PER_REPLY },
        { session: "s", model: "big", tokens: TOKENS_PER_REPLY },
      ]);
    });
  }

  test.each([
    ["denied", { answers: ["once", "deny"] }],
    ["denied after a pause", { answers: ["once", "deny"], pause: true }],
    ["forbidden by the policy", { policy: { allowance: 5, nested: "block" } }],
  ])("a grandchild that is %s does not start", async (_, options) => {
    const bench = await setUp(options);
    await bench.send(tree(bench));
    expect([bench.started(), bench.counted()]).toEqual([["Manage"], 1]);
  });

  test("a child whose own delegation was left ungated starts no grandchild", async () => {
    const bench = await setUp({ policy: { allowance: 5 }, gatesManager: false });
    await bench.send(tree(bench));
    expect(bench.started()).not.toContain("Dig");
    expect(bench.model.results().at(-1)).toMatch(/refused by gate.*(no gateMiddleware|is not gated)/);
  });

  test("in one paused batch a no stays a no beside a yes for the session, and each child counts once", async () => {
    const bench = await setUp({ pause: true, policy: { allowance: 1, ceiling: 3 } });
    const run = await bench.app.send(bench.script(bench.jobs("Job A", "Job B", "Job C", "Job D")), "s");
    expect(run.questions.map(({ afresh }) => afresh).sort()).toEqual([false, false, true]);
    expect(bench.started()).toHaveLength(1);
    const yes = run.questions.find(({ afresh }) => !afresh).preview;
    await run.resume(({ preview }) => (preview === yes ? "session" : "deny"));
    expect(bench.started().map(bench.requestsOf)).toEqual([1, 1]);
    expect([bench.counted(), bench.events("decision").length]).toEqual([2, 4]);
  });

  test("a run that another process resumes counts each child once", async () => {
    const bench = await setUp({ pause: true, policy: { allowance: 1 } });
    const manage = delegate(bench.model.child("Manage", bench.jobs("Job A", "Job B")), "manager");
    const run = await bench.app.send(bench.script([manage]), "s");
    expect(bench.started()).toEqual(["Manage"]);
    const saved = join(scratch({ run: run.save() }), "run");
    const args = [
      join(import.meta.dirname, "resume-app.js"),
      appUrl.href,
      bench.model.url,
      bench.home,
      saved,
    ];
    expect(await runProgram(process.execPath, args, { env, cwd: stage.cwd })).toMatchObject({
      stdout: "2 answered, 0 left\n",
    });
    expect(["Manage", "Job A", "Job B"].map(bench.requestsOf)).toEqual([2, 1, 1]);
    expect([bench.counted(), bench.events("decision").length]).toEqual([3, 3]);
  });

  test.each([
    [{}, ["Job A"]],
    [{ mode: "block" }, []],
  ])("a saved run meets a new gate with a new store and the policy %j", async (policy, expected) => {
    const { app, script, jobs, model, started } = await setUp({ pause: true });
    const saved = (await app.send(script(jobs("Job A")), "s")).save();
    const gate = createGate({ policy });
    await (await createApp({ url: model.url, gate, pause: true }).restore(saved)).resume(() => "once");
    expect([started(), gate.standing("s").counted.ceiling]).toEqual([expected, expected.length]);
  });

  test.each([false, true])(
    "a model that repeats a call's id gets no second child (pause: %s)",
    async (pause) => {
      const { send, jobs, requestsOf } = await setUp({ pause, answers: ["once", "deny"] });
      const [{ name, input }] = jobs("Job A");
      const sameCall = () => ({ toolCalls: [{ id: "call_0", name, arguments: JSON.stringify(input) }] });
      await send([sameCall]);
      await send([sameCall]);
      expect(requestsOf("Job A")).toBe(1);
    },
  );

  test.each([false, true])("a failure of the gate blocks, and the run goes on (pause: %s)", async (pause) => {
    const store = { ...openLedger(scratch()), append: () => expect.fail("the disk is full") };
    const { send, jobs, started, model } = await setUp({ pause, store, policy: { allowance: 5 } });
    await send([jobs("Job A")]);
    expect(started()).toEqual([]);
    expect(model.results()).toEqual([expect.stringMatching(/refused by gate.*the disk is full/)]);
  });

  test("the whole brief is read for a hint", async () => {
    const { send, jobs, asked } = await setUp({ answers: ["deny"] });
    await send([jobs("Read the file notes.txt")]);
    expect(asked[0].preview).toContain("Hint: one tool call would be cheaper.");
  });

  return { setUp, delegate, chore };
}
