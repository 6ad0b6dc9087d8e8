import { readdirSync } from "node:fs";
import { join } from "node:path";
import { listGrants, openLedger } from "@gate/node";
import { describe, expect, test } from "vitest";
import { chat, exec, expectDecisions, gatedCodex, VERSIONS, YOLO } from "./support.js";

const [ONCE, SESSION, ALWAYS] = ["2", "3", "4"];

describe.each(VERSIONS)("in the terminal of Codex %s", (_, executable) => {
  test("every answer does what it says", async () => {
    const bench = await gatedCodex(executable);
    const { model } = bench;
    const grants = () => listGrants(openLedger(bench.home)).map(({ grant }) => grant);
    const first = await chat(bench);

    const question = await first.asked(bench.delegating(1), "Enter");
    expect(question).toMatch(/Start 1 subagent on gpt-\S+ \(inherited\)\? That makes 1 of 20 this hour\./);
    expect(question).toContain("task_1: Audit module 1");
    expect(question).toContain("› 1. Deny 2. Allow once 3. Allow for this session 4. Always allow");
    await first.asked(bench.delegating(1), "Escape");
    expect(model.started()).toEqual([]);
    expect(model.results().join()).toContain("the user did not approve it");

    expect(await first.asked(bench.delegating(1), ONCE)).toContain("That makes 1 of 20");
    expect([model.started(), grants()]).toEqual([["Audit module 3"], []]);
    expect(await first.asked(bench.delegating(1), SESSION)).toContain("That makes 2 of 20");
    await first.unasked(bench.delegating(2));
    expect([model.started().length, grants()]).toEqual([4, ["session"]]);
    await first.terminal.close();

    const second = await chat(bench);
    await second.asked(bench.delegating(1), ALWAYS);
    await second.terminal.close();
    await bench.headless(bench.delegating(1));
    expect(model.started()).toHaveLength(6);
    expect(bench.decisions().at(-1)).toMatchObject({ decision: "allow", reason: "grant" });
    expect(readdirSync(join(bench.home, "gate/questions"))).toEqual([]);
  });

  test("yolo starts children up to the ceiling, but not in block mode or once nobody is there", async () => {
    const bench = await gatedCodex(executable);
    bench.write("gate.yaml", "ceiling: 2\n");
    const person = await chat(bench, [YOLO]);
    await person.unasked(bench.delegating(3));
    bench.write("gate.yaml", "yolo: block\n");
    await person.unasked(bench.delegating(1));
    await person.terminal.close();

    // The transcript's header still says that a terminal began this session.
    bench.write("gate.yaml", "");
    const session = bench.decisions()[0].session;
    await exec(bench, bench.delegating(1), [YOLO, "resume", session]);

    bench.write("gate.yaml", "mode: block\n");
    await (await chat(bench, [YOLO])).unasked(bench.delegating(1));
    expect(bench.model.started()).toHaveLength(2);
    expect(bench.decisions()[4].session).toBe(session);
    expectDecisions(
      bench,
      "allow yolo",
      "allow yolo",
      "block ceiling",
      "block yolo",
      "block unattended",
      "block mode",
    );
  });
});

test("the question hides ciphertext, comes for a child's child too, and comes afresh at the ceiling", async () => {
  const bench = await gatedCodex();
  const { model, rehearsal } = bench;
  bench.write("gate.yaml", "ceiling: 2\n");
  const person = await chat(bench);

  const message = model.child(
    `gAAAAAB${"x9_Q-".repeat(20)}==`,
    rehearsal.delegate([model.child("Dig deeper")]),
  );
  const input = { task_name: "audit_auth", message, model: "gpt-6.2-sol" };
  await person.terminal.type(model.parent("Audit it.", [{ name: "collaboration.spawn_agent", input }]));
  const question = await person.question();
  expect(question).toContain(
    "on gpt-6.2-sol, with forked context? That makes 1 of 2 this hour. audit_auth Answer",
  );
  expect(question + JSON.stringify(bench.events())).not.toContain("gAAAA");
  person.terminal.press(ONCE);
  await person.terminal.waitFor(/task_1: Dig deeper[\s\S]*esc to cancel/);
  person.terminal.press(SESSION);
  await expect.poll(model.started).toEqual([message, "Dig deeper"]);
  await person.finished("Audit it.");

  const afresh = await person.asked(bench.delegating(1), "F6");
  expect(afresh).toContain("past the limit of 2");
  expect(afresh).toContain("› 1. Deny 2. Allow once enter");
  expect(model.started()).toHaveLength(2);
  await person.asked(bench.delegating(1), ONCE);
  expect(model.started()).toHaveLength(3);
});
