import { expect, test } from "vitest";
import {
  breakMod,
  CURRENT,
  chat,
  escapes,
  expectFinished,
  gatedClaude,
  grants,
  OLD,
  refusals,
  transcripts,
} from "./support.js";

const question = (screen) => screen.slice(screen.lastIndexOf("Start ")).replace(/[│\s]+/g, " ");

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
