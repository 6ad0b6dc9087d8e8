import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGate } from "@gate/core";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { openTerminal } from "@gate/harness/testing";
import { openLedger } from "@gate/node";
import { beforeEach, describe, expect, test } from "vitest";
import { DOCTOR } from "../../../test/support.js";
import { ATTEMPTS, addAgents, LAUNCH, standIns } from "./routes.js";
import { configure, eventually, OPENCLAW, pathWith, sharedGateway, viaSearch } from "./support.js";

const profile = sharedGateway(async (profile) => {
  addAgents(profile);
  // Every test here also shows that a mistyped setting does not stop the gateway.
  configure(profile, { plugins: { entries: { "delegation-gate": { config: { mode: ["blokc"], x: 1 } } } } });
});

let before = { events: 0, started: 0, questions: 0 };
const decisions = () =>
  profile
    .events()
    .slice(before.events)
    .filter(({ type }) => type === "decision");
const started = () => profile.model.started().slice(before.started);
const questions = () => profile.client.events("plugin.approval.requested").slice(before.questions);
const policy = (text) => writeFileSync(join(profile.home, "gate.yaml"), text);

beforeEach(async () => {
  await profile.gateway.settled();
  rmSync(join(profile.home, "gate.yaml"), { force: true });
  createGate({ store: openLedger(profile.home) }).revoke();
  before = {
    events: profile.events().length,
    started: profile.model.started().length,
    questions: before.questions + questions().length,
  };
});

let count = 0;
/** A child that reports to nobody, which spares the gateway a turn of its parent. */
const spawn = (more = {}, ...replies) =>
  viaSearch("sessions_spawn", {
    task: profile.model.child(`Audit module ${++count}`, ...replies),
    expectsCompletionMessage: false,
    ...more,
  });
const plan = (...replies) => profile.model.parent(`Carry out plan ${++count}.`, ...replies);

/** A person in a new chat. */
function chat(agent = "main") {
  const { client, gateway } = profile;
  const sessionKey = `agent:${agent}:${randomUUID()}`;
  return {
    sessionKey,
    /** Sends a message, gives these answers to its questions, and returns the reply. */
    async say(message, ...answers) {
      const asked = questions().length;
      const { runId } = await client.call("chat.send", { sessionKey, message, idempotencyKey: randomUUID() });
      for (const [index, decision] of answers.entries()) {
        const { id } = await eventually(() => questions()[asked + index]);
        if (decision === "abort") await client.call("chat.abort", { sessionKey });
        else await client.call("plugin.approval.resolve", { id, decision });
      }
      const last = await eventually(() => {
        expect(questions()).toHaveLength(asked + answers.length);
        return client
          .events("chat")
          .find((event) => event.runId === runId && /final|abort|error/.test(event.state));
      });
      await gateway.settled();
      return JSON.stringify(last.message);
    },
  };
}

describe("with nobody there", () => {
  test.each(Object.entries(ATTEMPTS))("no child starts when %s", async (_name, attempt) => {
    const goals = await attempt(profile);
    await profile.gateway.settled();
    expect(decisions()).toMatchObject(
      goals.map(() => ({ decision: "block", reason: "unattended", count: 1 })),
    );
    expect(started()).toEqual([]);
    const { jobs } = await profile.client.call("cron.list", {});
    expect(jobs.filter(({ name }) => goals.includes(name))).toEqual([]);
  });
});

describe("with a person there", () => {
  test("the terminal shows the preview, and once starts that child only", async () => {
    const call = spawn();
    const command = [OPENCLAW, "tui", "--session", chat().sessionKey, "--message", plan([call], [spawn()])];
    const terminal = openTerminal(command, profile);
    const screen = await terminal.waitFor(/Always allow[\s\S]*Deny/);
    expect(screen.replace(/\s+/g, " ")).toContain(
      `Start 1 subagent on gate/scripted (inherited)? That makes 1 of 20 this hour. ${call.input.args.task}`,
    );
    expect(started()).toEqual([]);
    terminal.press("Up", "Up", "Enter");
    await terminal.waitFor(/That makes 2 of 20[\s\S]*Deny/);
    terminal.press("Enter");
    await terminal.waitFor("The scripted model has finished.");
    await profile.gateway.settled();
    expect(started()).toEqual([call.input.args.task]);
  });

  test("deny and abort grant nothing, and always holds in other sessions until it is revoked", async () => {
    const [first, second] = [chat(), chat()];
    await first.say(plan([spawn()]), "deny");
    await first.say(plan([spawn()]), "abort");
    expect(started()).toEqual([]);
    await first.say(plan([spawn()]), "allow-always");
    expect(questions()[2].request.description).toContain("That makes 1 of 20");
    await second.say(plan([spawn()]));
    expect(started()).toHaveLength(2);
    expect(await second.say("/gate revoke")).toContain("Revoked");
    await second.say(plan([spawn()]), "deny");
    expect(started()).toHaveLength(2);
  });

  test("a session grant holds up to the ceiling, is asked afresh there, and ends with /new", async () => {
    policy("ceiling: 1\n");
    const person = chat();
    expect(await person.say("/gate allow session")).toContain("for the rest of the session");
    await person.say(plan([spawn()], [spawn()]), "allow-once");
    expect(started()).toHaveLength(2);
    expect(questions()[0].request).toMatchObject({
      description: expect.stringContaining("past the limit of 1"),
      allowedDecisions: ["allow-once", "deny"],
    });
    await person.say("/new");
    await person.say(plan([spawn()]), "deny");
    expect(decisions().at(-1)).toMatchObject({ decision: "ask", reason: "consent" });
  });

  test("a long goal of joined emoji still fits the question", async () => {
    await chat().say(plan([spawn({ task: "👩‍👩‍👧‍👦 token=abc \u3164".repeat(400) })]), "deny");
    expect(questions()[0].request.description.length).toBeGreaterThan(256);
  });

  test("an automation is asked about when it is added and when it is run, and listing is not", async () => {
    const message = profile.model.child("Water the plants");
    const job = { schedule: { kind: "every", everyMs: 9e9 }, payload: { kind: "agentTurn", message } };
    const add = {
      action: "add",
      job: { ...job, name: "plants", sessionTarget: "isolated", delivery: { mode: "none" } },
    };
    const person = chat();
    await person.say(
      plan([viaSearch("automations", add)], [viaSearch("automations", { action: "list" })]),
      "allow-once",
    );
    expect(questions()[0].request.description).toContain("an unknown number of subagents");
    const { jobs } = await profile.client.call("cron.list", {});
    const run = { action: "run", jobId: jobs.find(({ name }) => name === "plants").id, runMode: "force" };
    await person.say(plan([viaSearch("automations", run)]), "deny");
    expect(started()).toEqual([]);
    await person.say(plan([viaSearch("automations", run)]), "allow-once");
    await eventually(() => started().includes(message));
  });

  test("with an allowance of 3, eight parallel calls start exactly 3 unasked", async () => {
    policy("allowance: 3\n");
    await chat().say(plan(Array.from({ length: 8 }, () => spawn())), ...Array(5).fill("deny"));
    expect(started()).toHaveLength(3);
    expect(decisions()).toHaveLength(8);
  });

  test("a child's three requests are logged with the tokens that the model reported", async () => {
    const step = [{ name: "read", input: { path: "notes.txt" } }];
    await chat().say(plan([spawn({}, step, step)]), "allow-once");
    await expect
      .poll(() =>
        profile
          .events()
          .slice(before.events)
          .filter(({ type }) => type === "usage"),
      )
      .toMatchObject([
        { session: decisions()[0].session, model: "gate/scripted", tokens: 3 * TOKENS_PER_REPLY },
      ]);
  });

  test("an agent launched from the shell is asked about, and commands that only mention one are not", async () => {
    policy("launchers: [ask-bot]\n");
    const { shell, ran } = standIns(profile);
    const ordinary = ["claude --version", "codex login", 'echo "claude -p x"', 'git commit -m "codex exec"'];
    const commands = [...ordinary, "gate-doctor allow always", "ask-bot hi", LAUNCH];
    const person = chat();
    await person.say(plan(...commands.map((command) => shell(command))), "deny", "deny");
    expect(ran()).toEqual(["claude --version", "codex login", "git commit"]);
    expect(decisions()).toMatchObject([
      { decision: "block", reason: "tampering" },
      { decision: "ask", preview: expect.stringMatching(/via ask-bot\?.*\nask-bot hi/) },
      { decision: "ask", preview: expect.stringMatching(/via claude\?.*\nclaude -p fix it/) },
    ]);
    await person.say(plan(shell(LAUNCH)), "allow-once");
    expect(ran().slice(3)).toEqual(["claude -p"]);

    // This agent's own rules forbid the command, whatever gate is told.
    await chat("careful").say(plan(shell(LAUNCH)), "allow-once");
    expect(profile.model.results().at(-1)).toMatch(/exec denied/);
    expect(ran()).toHaveLength(4);
  });

  test("a child that OpenClaw itself forbids is not counted", async () => {
    policy("allowance: 1\n");
    await chat().say(plan([spawn({ agentId: "helper" })], [spawn()]));
    expect(started()).toHaveLength(1);
  });

  test("the ceiling holds across children and grandchildren", async () => {
    policy("allowance: 20\nceiling: 4\n");
    const grandchild = () => spawn({}, [spawn(), spawn()]);
    await chat().say(plan([spawn({}, [grandchild(), grandchild()])]));
    await eventually(() => decisions().length === 7);
    await profile.gateway.settled();
    expect(started()).toHaveLength(4);
    expect(new Set(decisions().map(({ session }) => session)).size).toBe(1);
    expect(decisions().filter(({ reason }) => reason === "ceiling")).toHaveLength(3);
  });

  test("a child cannot ask and is told so, even where unattended runs may delegate", async () => {
    policy("unattended: allow\n");
    await chat().say(plan([spawn({}, [spawn()])]), "allow-once");
    expect(started()).toHaveLength(1);
    expect(profile.model.results().join()).toContain("cannot show the user a prompt from inside a subagent");
  });

  test("a woken parent cannot ask, and `gate-doctor allow` and /gate let its second wave through", async () => {
    const person = chat();
    const wave = () => {
      // The child outlasts the yield, so that its end is what wakes the parent.
      const yields = () => profile.client.events("chat").filter(({ yielded }) => yielded).length;
      const earlier = yields();
      const slowly = () => eventually(() => yields() > earlier).then(() => undefined);
      const first = spawn({ expectsCompletionMessage: true }, slowly);
      return plan([first], [{ name: "sessions_yield", input: {} }], [spawn()]);
    };
    const ends = async (total) => {
      await eventually(() => decisions().length === total);
      await profile.gateway.settled();
    };
    await person.say(wave(), "allow-once");
    await ends(2);
    expect(decisions()[1]).toMatchObject({ decision: "block", reason: "cannot-ask" });
    expect(profile.model.results().join()).toContain("in a turn that a finished subagent woke");
    expect(started()).toHaveLength(1);

    const allow = [process.execPath, DOCTOR, "allow", "1", "--session", decisions()[1].session];
    const terminal = openTerminal(allow, { ...profile, env: { ...profile.env, PATH: pathWith(OPENCLAW) } });
    await terminal.waitFor("Allow 1 more subagent");
    terminal.press("y");
    await terminal.waitFor("Allowed 1 more subagent");
    expect(await person.say("/gate allow 1")).toContain("Allowed 1 more subagent");
    await person.say(wave());
    await ends(4);
    await expect.poll(started).toHaveLength(3);
  });
});
