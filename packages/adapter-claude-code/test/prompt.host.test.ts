import { expect, test } from "vitest";
import { everyAnswer } from "./every-answer.js";
import { breakMod, CURRENT, chat, escapes, gatedClaude, OLD, transcripts } from "./support.js";

test("each answer to one question for seven", () => everyAnswer("default"));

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
