// A person at the real terminal.
import { createGate } from "@gate/core";
import { FINISHED } from "@gate/harness";
import { openLedger } from "@gate/node";
import { expect, test } from "vitest";
import { afterAnswers, attend, gatedCopilot, outcomes, reasons, task } from "./support.js";

test("Yes starts one child, No and Esc start and count none, and a child's own call is asked too", async () => {
  const bench = await gatedCopilot();
  const user = attend(
    bench,
    bench.model.parent(
      "Do the jobs.",
      task(bench, "Job a", { model: "gpt-4.1" }),
      task(bench, "Job b"),
      task(bench, "Job c"),
      afterAnswers(bench, 3, task(bench, "Job d", {}, task(bench, "Job e"))),
    ),
  );
  expect(await user.answer("Job a", "yes")).toContain(
    "Start 1 subagent on gpt-4.1? That makes 1 of 20 this hour.",
  );
  await user.answer("Job b", "no");
  await user.answer("Job c", "escape");
  expect(await user.answer("Job d", "yes")).toContain("That makes 2 of 20");
  expect(await user.answer("Job e", "yes")).toContain("That makes 3 of 20");
  await user.terminal.waitFor(FINISHED);

  expect(bench.model.started()).toEqual(["Job a", "Job d", "Job e"]);
  expect(reasons(bench)).toEqual(Array(5).fill("ask consent"));
  expect(outcomes(bench).slice(0, 3)).toEqual(["started", "refused", "refused"]);
});

test("under --yolo it still asks, a grant runs to the ceiling, only a yes there restarts the count, and block mode holds", async () => {
  const bench = await gatedCopilot("ceiling: 2\n");
  const grantSession = () => {
    createGate({ store: openLedger(bench.home) }).grant("session", bench.decisions()[0].session);
    return task(bench, "Job b");
  };
  const prompt = bench.model.parent(
    "Do the jobs.",
    task(bench, "Job a"),
    grantSession,
    task(bench, "Job c"),
    afterAnswers(bench, 2, task(bench, "Job d")),
    afterAnswers(bench, 3, task(bench, "Job e")),
    task(bench, "Job f"),
    () => {
      bench.write("gate.yaml", "mode: block\n");
      return task(bench, "Job g");
    },
  );
  const user = attend(bench, prompt, ["--yolo"]);
  await user.answer("Job a", "yes");
  expect(await user.answer("Job c", "no")).toContain("That makes 3 this hour, past the limit of 2.");
  await user.answer("Job d", "yes");
  await user.answer("Job f", "no");
  await user.terminal.waitFor(FINISHED);

  expect(bench.model.started()).toEqual(["Job a", "Job b", "Job d", "Job e"]);
  expect(reasons(bench).join()).toBe(
    "ask consent,allow grant,ask ceiling,ask ceiling,allow grant,ask ceiling,block mode",
  );
});

test("under Assisted Permissions the question is never put, since Copilot's judge would answer it", async () => {
  const bench = await gatedCopilot();
  bench.write("settings.json", '{ "defaultPermissionMode": "assisted" }');
  await attend(bench, bench.delegating(1), ["--experimental"]).terminal.waitFor(FINISHED);
  expect(bench.model.started()).toEqual([]);
  expect(reasons(bench)).toEqual(["block cannot-ask"]);
  expect(bench.model.results().join()).toContain("Assisted Permissions");
});
