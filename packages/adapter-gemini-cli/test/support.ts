import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createBench } from "@gate/harness/testing";
import { pinned } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

export const GEMINI = pinned("gemini-cli-0.72.0", "node_modules/.bin/gemini");
export const EXTENSION = "extensions/delegation-gate";
export const ONLY = ["-r", "gemini-cli"];
export const AGENTS = ["generalist", "codebase_investigator", "reviewer"];

/** A profile without the gate, that has a custom agent named `reviewer`. */
export async function plainGemini() {
  const bench = await createBench(runtime, GEMINI);
  bench.write(
    "agents/reviewer.md",
    "---\nname: reviewer\ndescription: Reviews code\n---\nReview the code.\n",
  );
  const oneTurn = { runConfig: { maxTurns: 1 } };
  configure(bench, { agents: { overrides: Object.fromEntries(AGENTS.map((name) => [name, oneTurn])) } });
  return bench;
}

export async function gatedGemini(policy = "") {
  const bench = await plainGemini();
  await bench.install();
  if (policy) bench.write("gate.yaml", policy);
  return bench;
}

export function configure(bench, sections) {
  const settings = JSON.parse(readFileSync(join(bench.home, "settings.json"), "utf8"));
  for (const [name, section] of Object.entries(sections)) settings[name] = { ...settings[name], ...section };
  bench.write("settings.json", JSON.stringify(settings));
}

/** One reply of the model, which hands a goal to an agent. */
export function invoke(bench, goal, agent_name = "generalist", input = {}) {
  return [{ name: "invoke_agent", input: { agent_name, prompt: bench.model.child(goal), ...input } }];
}

export const everyAgent = (bench, round) =>
  bench.model.parent(
    `Round ${round}.`,
    ...AGENTS.map((name) => invoke(bench, `Job ${round} of ${name}`, name)),
  );

export const reasons = (bench) => bench.decisions().map(({ decision, reason }) => `${decision} ${reason}`);

/** A person at Gemini CLI's terminal, whose first message is `prompt`. */
export function attend(bench, prompt, flags = [], env = {}) {
  const terminal = bench.terminal([...flags, "-i", prompt], env);
  return {
    terminal,
    /** Waits for the question about a goal, answers it, and returns the screen's text. */
    async answer(goal, key) {
      const screen = await terminal.waitFor(new RegExp(`with inputs: [^\\n]*${goal}[^]*No, suggest changes`));
      // The dialog is drawn a moment before it listens, and nothing on the screen shows when it does.
      await setTimeout(500);
      terminal.press(key);
      return screen.replace(/[│\s]+/g, " ");
    },
    /** Sends a message, once this many turns have been cancelled. */
    async say(message, cancelled) {
      await terminal.waitFor((screen) => screen.split("Request cancelled").length > cancelled);
      await terminal.waitFor("Type your message");
      await terminal.type(message);
    },
  };
}
