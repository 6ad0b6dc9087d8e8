import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import {
  breakMod,
  CURRENT,
  calls,
  chat,
  configure,
  escapes,
  expectFinished,
  gatedClaude,
  OLD,
  refusals,
  transcripts,
} from "./support.js";

const grants = (bench) => bench.events().flatMap((event) => event.grant ?? []);
const question = (screen) => screen.slice(screen.lastIndexOf("Start ")).replace(/[│\s]+/g, " ");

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

test.each(["default", "bypassPermissions"])(
  "each answer to one question for seven, in %s mode",
  async (mode) => {
    const bench = await gatedClaude(CURRENT, "ceiling: 12");
    const person = await chat(bench, mode);

    expect(question(await person.asked(bench.delegating(7)))).toMatch(
      new RegExp(
        String.raw`^Start 7 subagents on claude-\S+ \(inherited\)\? That makes 7 of 12 this hour\. ` +
          String.raw`1\. Audit module 1 2\. Audit module 2 3\. Audit module 3 4\. Audit module 4 5\. Audit module 5 \+2 more ` +
          String.raw`❯ 1\. Allow once 2\. Allow for this session 3\. Always allow 4\. Deny`,
      ),
    );
    await person.answer(4);
    await expect.poll(() => refusals(bench)).toBe(7);
    expect(bench.model.started()).toEqual([]);

    // The denied children no longer count.
    expect(await person.asked(bench.delegating(7))).toContain("That makes 7 of 12");
    await person.answer(1);
    await expectFinished(bench, 7);
    expect(grants(bench)).toEqual([]);

    await person.asked(bench.delegating(2));
    await person.answer(2);
    await expectFinished(bench, 9);
    await person.send(bench.delegating(3));
    await expectFinished(bench, 12);

    // Past the ceiling the grant no longer counts, and the question offers none.
    const afresh = question(await person.asked(bench.delegating(1)));
    expect(afresh).toMatch(/past the limit of 12.* 1\. Allow once 2\. Deny/);
    await person.answer(2);
    await expect.poll(() => refusals(bench)).toBe(8);

    await person.send("/clear");
    await person.terminal.waitFor((screen) => !screen.includes("Carry out plan"));
    await person.asked(bench.delegating(2));
    await person.answer(3);
    await expectFinished(bench, 14);
    await person.terminal.close();

    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toHaveLength(15);
    expect(grants(bench)).toEqual(["session", "always"]);
    expect(escapes(bench)).toEqual([]);
  },
);

test("calls that stream in slowly make one question, and Esc and free text deny", async () => {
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
});

test("a teammate, a forked skill, a workflow and a shell launch are asked about too", async () => {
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
});

test.each([
  ["2.1.358 with a broken mod", CURRENT],
  ["2.1.84", OLD],
])("on %s the hook asks in Claude Code's own dialog, in bypass mode too", async (_, executable) => {
  const bench = await gatedClaude(executable);
  breakMod(bench);
  const person = await chat(bench, "bypassPermissions");
  const dialog = /That makes 1 of 20[\s\S]*Do you want to proceed/;

  await person.send(bench.delegating(1));
  await person.terminal.waitFor(dialog);
  await person.answer("Escape");
  await person.terminal.waitFor(/Interrupted|rejected/);
  await expect.poll(() => transcripts(bench)).toContain("tool_result");
  expect(bench.model.started()).toEqual([]);

  // Still 1 of 20, since the refused child was released.
  await person.send(bench.delegating(1));
  await person.terminal.waitFor(/Audit module 2[\s\S]*Do you want to proceed/);
  expect(person.terminal.screen()).toMatch(dialog);
  await person.answer(1);
  await expect
    .poll(() => bench.events().flatMap((event) => event.outcome ?? []))
    .toEqual(["refused", "started"]);
  await expect.poll(() => bench.model.started()).toEqual(["Audit module 2"]);
  expect(escapes(bench)).toEqual([]);
});
