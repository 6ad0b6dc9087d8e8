import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { everyAnswer } from "./every-answer.js";
import { calls, chat, configure, expectFinished, gatedClaude, grants, refusals, usage } from "./support.js";

// Three other sessions use the time for which the question must stand.
test("an answer after two minutes starts all seven; meanwhile, gate asks about slow calls, other routes, and in bypass mode", async () => {
  const bench = await gatedClaude();
  const person = await chat(bench);
  await person.asked(bench.delegating(7));
  await Promise.all([
    setTimeout(125_000),
    slowCalls()
      .then(otherRoutes)
      .then(() => everyAnswer("bypassPermissions")),
  ]);
  expect(bench.model.started()).toEqual([]);
  await person.answer(1);
  await expectFinished(bench, 7);
  expect(bench.decisions()).toHaveLength(7);
  // Claude Code's own side conversations are not children.
  await expect.poll(() => usage(bench)).toHaveLength(7);
});

/** Calls that stream in slowly make one question, and Esc and free text deny. */
async function slowCalls() {
  const bench = await gatedClaude();
  const person = await chat(bench, "default", await slowly(bench.model));
  const refused = () => bench.events().filter(({ outcome }) => outcome === "refused").length;

  expect(await person.asked(bench.delegating(7))).toContain("Start 7 subagents");
  await person.answer("Escape");
  await expect.poll(() => [refused(), refusals(bench)]).toEqual([7, 7]);

  await person.asked(bench.delegating(2));
  await person.moveTo(5);
  await person.terminal.type("yes, allow once");
  await expect.poll(refused).toBe(9);
  expect(bench.model.started()).toEqual([]);
  expect(grants(bench)).toEqual([]);
  await person.terminal.close();
}

/** A shell launch, a teammate, a forked skill and a workflow are asked about too. */
async function otherRoutes() {
  const bench = await gatedClaude();
  const { agent, bash, skill, workflow } = calls(bench);
  const forky = skill("forky", "Skill child");
  const launcher = join(bench.cwd, "app", "claude");
  bench.write(launcher, '#!/bin/sh\necho "The stand-in got $2"\n');
  chmodSync(launcher, 0o755);
  configure(bench, { permissions: { ask: ["Bash(./claude:*)"] } });
  const person = await chat(bench, "bypassPermissions");

  const launch = bench.model.parent("Launch.", [bash('cd app && FOO=1 ./claude -p "fix it"')]);
  expect(await person.asked(launch)).toContain("Start 1 subagent via claude?");
  await person.answer(1, /Allow once/);
  // A yes to gate does not lift the user's own rule.
  await person.terminal.waitFor("Do you want to proceed");
  await person.answer(1);
  await expect.poll(() => bench.model.results()).toEqual(["The stand-in got fix it"]);

  await person.asked(bench.model.parent("Scout.", [agent("Refused teammate", { name: "scout" })]));
  await person.answer(4);
  await expect.poll(() => refusals(bench)).toBe(1);

  expect(await person.asked(bench.model.parent("Use the skill.", [forky]))).toContain("Run the skill forky");
  await person.answer(1);
  await expect.poll(() => JSON.stringify(bench.model.requests)).toContain("The scripted child has finished");

  // One no covers the children that the workflow has yet to release.
  const goals = Array.from({ length: 20 }, (_, index) => `Flow job ${index + 1}`);
  expect(await person.asked(bench.model.parent("Run the flow.", [workflow(...goals)]))).toContain(
    "Flow job 1",
  );
  await person.answer(4);
  await person.terminal.waitFor(/workflow.*(completed|failed)/i);
  await expect.poll(() => bench.model.results()).toHaveLength(4);

  await person.asked(bench.model.parent("Scout again.", [agent("Allowed teammate", { name: "ranger" })]));
  await person.answer(1);
  await expect.poll(() => bench.model.started()).toEqual(["Skill child", "Allowed teammate"]);
  expect([...new Set(bench.decisions().map(({ route }) => route))]).toEqual([
    "Bash",
    "Agent",
    "Skill",
    "Workflow",
  ]);
  await person.terminal.close();
}

/** The scripted model at a real one's pace: a pause before each tool call. */
async function slowly(model) {
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await buffer(request) : undefined;
    const reply = await fetch(model.url + request.url, { method: request.method, body });
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") ?? "text/plain" });
    for (const event of (await reply.text()).split(/(?<=\n\n)/)) {
      if (event.includes('"type":"tool_use"')) await setTimeout(1200);
      response.write(event);
    }
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` };
}
