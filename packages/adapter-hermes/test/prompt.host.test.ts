// A person at a real terminal.
import { expect, test } from "vitest";
import { ALWAYS, chat, expectStarted, gatedHermes, readConfig } from "./support.js";

const reasons = (bench) => bench.decisions().map(({ decision, reason }) => `${decision} ${reason}`);

test("deny starts nothing, once asks again, and session does not", async () => {
  const bench = await gatedHermes();
  const person = await chat(bench);

  expect(await person.asked(bench.delegating(1), "deny")).toMatch(
    /^Start 1 subagent on scripted \(inherited\), up to \d+ steps\? That makes 1 of 20 this hour\. Audit module 1$/,
  );
  expect(bench.model.results().join()).toContain("User denied");

  expect(await person.asked(bench.delegating(1), "once")).toContain("That makes 1 of 20");
  await expectStarted(bench, 1);
  expect(await person.asked(bench.delegating(2), "session")).toContain("That makes 3 of 20");
  await expectStarted(bench, 3);
  await person.unasked(bench.delegating(1));
  await expectStarted(bench, 4);
  expect(bench.model.started()).not.toContain("Audit module 1");
  expect(readConfig(bench).command_allowlist ?? []).toEqual([]);

  await person.command("/gate revoke", "Revoked");
  await person.asked(bench.delegating(1), "deny");
  await person.command("/gate allow 1", "Allowed 1 more subagent");
  await person.unasked(bench.delegating(1));
  await expectStarted(bench, 5);
  await person.command("/gate", "5 subagents this hour, of a ceiling of 20");
});

test("always survives a restart, and does not answer the question at the ceiling", async () => {
  const bench = await gatedHermes();
  bench.write("gate.yaml", "ceiling: 2\n");
  const first = await chat(bench);
  await first.asked(bench.delegating(1), "always");
  await expectStarted(bench, 1);
  expect(readConfig(bench).command_allowlist).toEqual([ALWAYS]);
  await first.terminal.close();

  const person = await chat(bench);
  await person.unasked(bench.delegating(2));
  await expectStarted(bench, 3);
  expect(await person.asked(bench.delegating(1), "deny")).toContain("3 this hour, past the limit of 2");
  await person.asked(bench.delegating(1), "session");
  await expectStarted(bench, 4);

  // That yes restarted the count once, and "session" did not outlive its question.
  await person.unasked(bench.delegating(1));
  await person.asked(bench.delegating(1), "deny");
  await expectStarted(bench, 5);
});

test("seven tasks show as a count, five goals and +2 more, also as a JSON string", async () => {
  const bench = await gatedHermes({ delegation: { max_concurrent_children: 7, model: "cheap" } });
  const tasks = Array.from({ length: 7 }, (_, index) => ({
    goal: bench.model.child(`Job ${index + 1}\n\u001b[31m${"reads a great many files ".repeat(9)}`),
  }));
  const person = await chat(bench);
  for (const [name, value] of Object.entries({ list: tasks, string: JSON.stringify(tasks) })) {
    const prompt = bench.model.parent(`Send a ${name}.`, [
      { name: "delegate_task", input: { tasks: value } },
    ]);
    expect(await person.asked(prompt, "deny")).toMatch(
      /^Start 7 subagents on cheap, .* 1\. Job 1 reads .* 5\. Job 5 reads [^.]*… \+2 more$/,
    );
    expect(bench.decisions().at(-1).preview).toMatch(/^[^\n]{250,299}$/);
  }
  expect(bench.model.started()).toEqual([]);
});

test("a yes to a batch that Hermes then rejects counts no children", async () => {
  const bench = await gatedHermes({ delegation: { max_concurrent_children: 2 } });
  const person = await chat(bench);
  await person.asked(bench.delegating(3), "once");
  expect(await person.asked(bench.delegating(1), "deny")).toContain("That makes 1 of 20");
  expect(bench.model.started()).toEqual([]);
});

test.each([
  ["--yolo", ["--yolo"]],
  ["/yolo", []],
])("%s skips the prompt up to the ceiling, and `yolo: block` stops it", async (name, flags) => {
  const bench = await gatedHermes();
  const person = await chat(bench, flags);
  if (name === "/yolo") await person.command("/yolo", /YOLO mode ON/i);

  bench.write("gate.yaml", "yolo: block\n");
  await person.unasked(bench.delegating(1));
  bench.write("gate.yaml", "ceiling: 3\n");
  await person.unasked(bench.delegating(2, 2, 1, 1), 4);
  await expectStarted(bench, 3);
  expect(reasons(bench)).toEqual([
    "block yolo",
    "allow yolo",
    "block ceiling",
    "allow yolo",
    "block ceiling",
  ]);
});

test.each([
  ["a shell prefix", { DELEGATION_GATE_MODE: "block" }, {}],
  ["the profile's .env", {}, { ".env": "export DELEGATION_GATE_MODE='BLOCK' # cron box\r\n" }],
  ["gate.yaml", {}, { "gate.yaml": "mode: block\n" }],
])("block mode from %s refuses under --yolo, and stays for the session", async (_, env, files) => {
  const bench = await gatedHermes();
  for (const [path, text] of Object.entries(files)) bench.write(path, text);
  const person = await chat(bench, ["--yolo"], env);
  await person.unasked(bench.delegating(1));
  for (const path of Object.keys(files)) bench.write(path, "");
  await person.unasked(bench.delegating(1));
  expect(reasons(bench)).toEqual(["block mode", "block mode"]);
  expect(bench.model.started()).toEqual([]);
});

test("subagent_auto_approve is not a person's yes, and a grandchild counts toward the root", async () => {
  const bench = await gatedHermes({ delegation: { subagent_auto_approve: true, max_spawn_depth: 2 } });
  const { model, rehearsal } = bench;
  const orchestrate = (name) => {
    const goal = model.child(`Plan job ${name}`, rehearsal.delegate([model.child(`Do the work of ${name}`)]));
    return model.parent(`Orchestrate ${name}.`, [
      { name: "delegate_task", input: { goal, role: "orchestrator" } },
    ]);
  };
  const person = await chat(bench);

  await person.asked(orchestrate("a"), "once");
  await expect.poll(() => model.results().join()).toContain("never reaches the user");
  expect(model.started()).toEqual(["Plan job a"]);

  await person.asked(orchestrate("b"), "session");
  await expectStarted(bench, 3);
  expect(bench.decisions().at(-1).preview).toContain("That makes 3 of 20");
  expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(1);
});

test("another plugin's block beats gate's question, and its approve does not hide gate's block", async () => {
  const bench = await gatedHermes({ plugins: { enabled: ["a-asks", "z-blocks"] } });
  const plugin = (name, goal, action) => {
    bench.write(`plugins/${name}/plugin.yaml`, `name: ${name}\n`);
    bench.write(
      `plugins/${name}/__init__.py`,
      `def register(ctx):\n    ctx.register_hook("pre_tool_call", lambda args, **_: {"action": "${action}", "message": "${name}"} if args.get("goal") == "${goal}" else None)\n`,
    );
  };
  plugin("z-blocks", "Audit module 1", "block");
  plugin("a-asks", "Audit module 2", "approve");
  const person = await chat(bench);
  await person.unasked(bench.delegating(1));
  expect(bench.model.results().join()).toContain("z-blocks");

  await person.command("/yolo", /YOLO mode ON/i);
  bench.write("gate.yaml", "mode: block\n");
  await person.unasked(bench.delegating(1));
  expect(bench.model.results().join()).toContain("block mode");
  expect(bench.model.started()).toEqual([]);
});
