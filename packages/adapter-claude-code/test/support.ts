import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createBench } from "@gate/harness/testing";
import { readTree } from "@gate/node/setup";
import { expect } from "vitest";
import { pinned } from "../../../test/support.js";
import { installationIn } from "../dist/doctor/installation.js";
import { runtime } from "../dist/doctor.js";

export const CURRENT =
  process.env.GATE_TEST_CLAUDE ?? pinned("claude-code-2.1.358", "node_modules/.bin/claude");
/** It loads no mods, and under `-p` it runs a call that a hook asked about. */
export const OLD = pinned("claude-code-2.1.84", "node_modules/.bin/claude");

export const REFUSED = "Do the task yourself";
export const EVERY_TOOL = {
  CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1",
  CLAUDE_CODE_FORK_SUBAGENT: "1",
  ENABLE_TOOL_SEARCH: "false",
  // Lets root use bypass mode.
  IS_SANDBOX: "1",
};

export async function gatedClaude(executable = CURRENT, policy = "") {
  const bench = await createBench(runtime, executable);
  await bench.install();
  bench.write("gate.yaml", policy);
  return bench;
}

export function configure(bench, settings, path = "settings.json") {
  const file = resolve(bench.home, path);
  const before = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  bench.write(path, JSON.stringify({ ...before, ...settings }));
}

/** Replaces a file in each copy of the installed plugin. */
export function tamper(bench, name, text) {
  const { marketplace, plugin } = installationIn(bench.home);
  for (const folder of [marketplace, plugin.installPath]) bench.write(join(folder, "hooks", name), text);
}

export const breakMod = (bench) => tamper(bench, "mod.js", "export function register( {");

export const print = (bench, prompt, mode = "bypassPermissions", env = {}) =>
  bench.run(["-p", prompt, "--permission-mode", mode], { ...EVERY_TOOL, ...env });

/** Each route's tool call, for a child with this goal. */
export function calls(bench) {
  const agent = (goal, input = {}, ...replies) => ({
    name: "Agent",
    input: { description: goal, prompt: bench.model.child(goal, ...replies), ...input },
  });
  return {
    agent,
    workflow(...goals) {
      const jobs = JSON.stringify(goals.map((goal) => bench.model.child(goal)));
      const meta = "export const meta = { name: 'jobs', description: 'Some jobs', phases: [] };";
      const script = `${meta}\nawait parallel(${jobs}.map((goal) => () => agent(goal)));\nreturn 'over';`;
      return { name: "Workflow", input: { script } };
    },
    skill(name, goal, folder = "skills") {
      const [context, body] = goal ? ["context: fork\n", bench.model.child(goal)] : ["", "Be tidy."];
      bench.write(join(folder, name, "SKILL.md"), `---\ndescription: A skill\n${context}---\n${body}\n`);
      return { name: "Skill", input: { skill: name } };
    },
    bash: (command) => ({ name: "Bash", input: { command } }),
    /** A reply that messages the first agent that the conversation started. */
    wake: (goal) => {
      bench.model.child(goal);
      return ({ messages }) => {
        const [, to] = JSON.stringify(messages).match(/agentId: (\w+)/);
        return [{ name: "SendMessage", input: { to, summary: "More work", message: goal } }];
      };
    },
  };
}

/** A person at Claude Code's terminal. */
export async function chat(bench, mode = "default", env = {}) {
  configure(bench, { skipDangerousModePermissionPrompt: true });
  const terminal = bench.terminal(["--permission-mode", mode], { ...EVERY_TOOL, ...env });
  await terminal.waitFor(/^❯/m);
  const idle = () => terminal.waitFor((screen) => !/esc to interrupt|Esc to cancel/i.test(screen));
  return {
    terminal,
    async send(prompt) {
      await idle();
      await terminal.type(prompt);
    },
    /** Sends a prompt that must raise the mod's question, and returns the screen. */
    async asked(prompt) {
      await this.send(prompt);
      return terminal.waitFor(/Allow once[\s\S]*Deny[\s\S]*esc to/);
    },
    /** A dialog ignores keys for a moment after it opens. So the key is repeated if it must be. */
    async answer(choice, dialog = /❯ \d\. /) {
      const isOpen = () => dialog.test(terminal.screen());
      if (choice !== "Escape") await this.moveTo(choice);
      let pressedAt = 0;
      const press = () => {
        if (!isOpen()) return "closed";
        if (Date.now() - pressedAt > 5000) {
          terminal.press(choice === "Escape" ? choice : "Enter");
          pressedAt = Date.now();
        }
        return terminal.screen();
      };
      await expect.poll(press).toBe("closed");
    },
    async moveTo(row) {
      for (let next = 2; next <= row; next++) {
        terminal.press("Down");
        await terminal.waitFor(`❯ ${next}. `);
      }
    },
  };
}

/** Also waits for their reports, which would otherwise share a message with the next prompt. */
export async function expectFinished(bench, count) {
  // From the transcript, because the scripted model drops a report that arrives in the middle of a turn.
  const delivered = () => transcripts(bench).replace(/^.*"queue-operation".*$/gm, "");
  const reported = () => new Set(delivered().match(/<task-id>a[0-9a-f]+</g)).size;
  await expect.poll(() => [bench.model.started().length, reported()]).toEqual([count, count]);
}

/** How many calls the model has been told were refused. */
export function refusals(bench) {
  const messages = bench.model.requests.flatMap((request) => request.messages);
  const refused = messages.filter(
    ({ role, content }) => role === "tool" && JSON.stringify(content).includes(REFUSED),
  );
  return new Set(refused.map((message) => message.tool_call_id)).size;
}

export const grants = (bench) => bench.events().flatMap((event) => event.grant ?? []);
export const usage = (bench) => bench.events().filter(({ type }) => type === "usage");
export const escapes = (bench) => bench.events().filter(({ type }) => type === "escape");

export const transcripts = (bench) =>
  [...readTree(join(bench.home, "projects"), (name) => name.endsWith(".jsonl")).values()].join("\n");
