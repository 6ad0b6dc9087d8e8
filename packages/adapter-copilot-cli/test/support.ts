import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createBench } from "@gate/harness/testing";
import { vi } from "vitest";
import { pinned } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

export const COPILOT = pinned("copilot-cli-1.0.102", "node_modules/.bin/copilot");
export const PROGRAMS = "hooks/delegation-gate";

const KEYS = { yes: "1", no: "2", escape: "Escape" };

export async function gatedCopilot(policy = "") {
  const bench = await createBench(runtime, COPILOT);
  await bench.install();
  if (policy) bench.write("gate.yaml", policy);
  return bench;
}

/** One reply of the model, which starts a child. That child gives `replies` in turn. */
export function task(bench, goal, input = {}, ...replies) {
  const [call] = bench.rehearsal.delegate([bench.model.child(goal, ...replies)]);
  return [{ ...call, input: { ...call.input, ...input } }];
}

export const reasons = (bench) => bench.decisions().map(({ decision, reason }) => `${decision} ${reason}`);
/** The latest report on each child. */
export function usage(bench) {
  const reports = bench.events().filter(({ type }) => type === "usage");
  return [...new Map(reports.map((report) => [report.child, report])).values()];
}
export const outcomes = (bench) => bench.events().flatMap(({ outcome }) => outcome ?? []);

/** A person at Copilot's terminal, whose first message is `prompt`. */
export function attend(bench, prompt, flags = []) {
  const terminal = bench.terminal([...flags, "-i", prompt]);
  return {
    terminal,
    /** Waits for the question about a goal, answers it, and returns its text. */
    async answer(goal, choice) {
      const screen = await terminal.waitFor(new RegExp(`Hook permission request[^]*${goal}[^]*2\\. No`));
      const question = screen.slice(screen.indexOf("Hook permission request")).replace(/[│\s]+/g, " ");
      // The dialog is drawn a moment before it listens, and nothing on the screen shows when it does.
      await setTimeout(500);
      terminal.press(KEYS[choice]);
      if (choice === "no") {
        // That choice is a text field, which takes no empty answer.
        await terminal.waitFor("❯ 2. No");
        await terminal.type("Not now");
      }
      return question;
    },
  };
}

/** A reply that waits, as a real model's does, until Copilot has recorded this many answers. */
export function afterAnswers(bench, count, reply) {
  return async () => {
    const path = join(bench.home, "session-state", bench.decisions()[0].session, "events.jsonl");
    await vi.waitUntil(
      () => readFileSync(path, "utf8").split('"permission.completed"').length > count,
      60_000,
    );
    return reply;
  };
}
