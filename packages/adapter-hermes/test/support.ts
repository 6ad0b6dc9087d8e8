import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { FINISHED } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { pinned, scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

export const HERMES = process.env.GATE_TEST_HERMES ?? pinned("hermes-0.19.0", "bin/hermes");
export const HERMES_WITHOUT_APPROVE = pinned("hermes-0.18.0", "bin/hermes");
export const ALWAYS = "plugin_rule:delegate_task:spawn-subagents";

export async function gatedHermes(settings = {}, executable = HERMES) {
  const bench = await createBench(runtime, executable);
  configure(bench, settings);
  await bench.install();
  return bench;
}

export function readConfig(bench, folder = ".") {
  return parse(readFileSync(join(bench.home, folder, "config.yaml"), "utf8"));
}

export function configure(bench, settings, folder = ".") {
  bench.write(
    join(folder, "config.yaml"),
    stringify({ ...readConfig(bench), ...settings }, { version: "1.1" }),
  );
}

/** A person at Hermes's terminal. */
export async function chat(bench, flags = [], env = {}) {
  const terminal = bench.terminal(["chat", ...flags], env);
  await terminal.waitFor("Welcome to Hermes");
  const idle = () => terminal.waitFor((screen) => /^❯\s*$/m.test(screen));
  const results = () =>
    new Set(
      bench.model.requests.flatMap(({ messages }) =>
        messages.flatMap((message) => message.tool_call_id ?? []),
      ),
    ).size;
  const delegationsIn = (role) => {
    const messages = bench.model.requests
      .flatMap((request) => request.messages)
      .filter((message) => message.role === role);
    return new Set(JSON.stringify(messages).match(/deleg_[0-9a-f]{8}/g));
  };
  const finished = async (before, calls) => {
    await expect.poll(results).toBeGreaterThanOrEqual(before + calls);
    // A message typed while Hermes reports on background children would interrupt that turn.
    await expect.poll(() => delegationsIn("user").size).toBe(delegationsIn("tool").size);
    await setTimeout(300);
    await terminal.waitFor(FINISHED);
    await idle();
  };
  await idle();
  return {
    terminal,
    async command(line, reply) {
      await terminal.type(line);
      await terminal.waitFor(reply);
      await idle();
    },
    /** Sends a prompt that must run to its end without a question. */
    async unasked(prompt, calls = 1) {
      const before = results();
      await terminal.type(prompt);
      await finished(before, calls);
    },
    /** Sends a prompt that must raise the question, answers it, and returns the question's text. */
    async asked(prompt, answer) {
      const before = results();
      await terminal.type(prompt);
      const screen = await terminal.waitFor(/Allow once[\s\S]*Start [\s\S]*╯/);
      terminal.press({ once: "1", session: "2", always: "3", deny: "4" }[answer]);
      await finished(before, 1);
      const panel = screen.slice(screen.lastIndexOf("│ Start "));
      return panel
        .slice(0, panel.indexOf("╰"))
        .replace(/[│\s]+/g, " ")
        .trim();
    },
  };
}

/** Starts a worker for each kanban task, waits until they have ended, and says how many there were. */
export async function dispatch(bench) {
  const ended = join(scratch(), "ended");
  const bin = join(scratch({ hermes: `#!/bin/sh\n'${HERMES}' "$@"\necho >> '${ended}'\n` }), "hermes");
  chmodSync(bin, 0o755);
  writeFileSync(ended, "");
  const { spawned } = JSON.parse(
    (await bench.run(["kanban", "dispatch", "--json"], { HERMES_BIN: bin })).stdout,
  );
  await expect.poll(() => readFileSync(ended).length, { timeout: 120_000 }).toBe(spawned.length);
  return spawned.length;
}

/** Children run in the background, so wait for the expected number. */
export async function expectStarted(bench, count) {
  await expect.poll(() => bench.model.started().length).toBe(count);
}

/** The installed folder that holds the shim and the core. */
export function releaseOf(bench) {
  const plugin = join(bench.home, "plugins/delegation-gate");
  return join(plugin, readFileSync(join(plugin, "__init__.py"), "utf8").match(/release_\w+/)[0]);
}
