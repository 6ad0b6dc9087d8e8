import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { chat, expectFinished, gatedClaude } from "./support.js";

test("an answer given after two minutes starts all seven", async () => {
  const bench = await gatedClaude();
  const person = await chat(bench);
  await person.asked(bench.delegating(7));
  await setTimeout(125_000);
  expect(bench.model.started()).toEqual([]);
  await person.answer(1);
  await expectFinished(bench, 7);
  expect(bench.decisions()).toHaveLength(7);
});
