import { expect } from "vitest";
import { CURRENT, chat, escapes, expectFinished, gatedClaude, grants, refusals } from "./support.js";

const question = (screen) => screen.slice(screen.lastIndexOf("Start ")).replace(/[│\s]+/g, " ");

/** Gives each answer to one question for seven, in this permission mode. */
export async function everyAnswer(mode) {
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
}
