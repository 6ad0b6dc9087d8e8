import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createBench } from "@gate/harness/testing";
import { expect, onTestFinished, vi } from "vitest";
import { pinned } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { liveTerminals } from "../src/dialog/ask.js";

const ONE = { line: 1, executable: pinned("opencode-1.19.5", "node_modules/.bin/opencode") };
const TWO = { line: 2, executable: pinned("opencode-2.2.5", "node_modules/.bin/opencode") };
export const LINES = [ONE, TWO];

/** Settings under which children may delegate too, and `/audit` starts one. */
export function everyRoute({ line }) {
  return {
    agent: { title: { disable: true }, general: { permission: { task: "allow" }, steps: 9 } },
    command: { audit: { template: "Audit $ARGUMENTS", agent: "general", subtask: true } },
    ...(line === 1 ? { subagent_depth: 4 } : { experimental: { subagent_depth: 4 } }),
  };
}

export async function openCode({ executable }, settings = {}) {
  const bench = await createBench(runtime, executable);
  configure(bench, settings);
  return bench;
}

export async function gatedOpenCode(host, settings = {}) {
  const bench = await openCode(host, settings);
  await bench.install();
  return bench;
}

export function configure(bench, settings) {
  const before = JSON.parse(readFileSync(join(bench.home, "opencode.json"), "utf8"));
  bench.write("opencode.json", JSON.stringify({ ...before, ...settings }));
}

const KEYS = {
  deny: ["Enter"],
  escape: ["Escape"],
  once: ["Down", "Enter"],
  session: ["Down", "Down", "Enter"],
  always: ["Down", "Down", "Down", "Enter"],
};

let turns = 0;

/** A person at OpenCode's terminal UI. */
export async function chat(bench, args = bench.rehearsal.interactive, env = {}) {
  const terminal = bench.terminal(args, env);
  await terminal.waitFor("Ask anything");
  await expect.poll(() => liveTerminals(bench.home)).toHaveLength(1);
  let conversations = 1;

  async function repeat(keys, isDone, pause) {
    for (const giveUp = Date.now() + 120_000; Date.now() < giveUp; ) {
      terminal.press(...keys);
      await vi.waitUntil(isDone, { timeout: pause, interval: 150 }).catch(() => {});
      if (isDone()) return;
    }
    throw new Error(`OpenCode never took ${keys}:\n${terminal.screen()}`);
  }

  // A busy terminal drops keys while it starts, and can take an Enter for part of a paste.
  async function enter(line, isTaken) {
    await repeat(["C-u", line], () => terminal.screen().includes(line), 15_000);
    await repeat(["Enter"], isTaken, 3000);
  }

  return {
    terminal,
    /** Sends a prompt on which the model makes this reply. Resolves to a wait for the end of that turn. */
    async send(calls) {
      const turn = ++turns;
      let isTaken = false;
      // No real model replies before the terminal has even opened the conversation.
      const reply = async () => {
        isTaken = true;
        await vi.waitUntil(() => liveTerminals(bench.home)[0]?.sessions.length >= conversations, 60_000);
        return calls;
      };
      const end = `End of turn ${turn}.`;
      await enter(
        bench.model.parent(`Take turn ${turn}.`, reply, () => ({ content: end })),
        () => isTaken,
      );
      return () => terminal.waitFor(end);
    },
    audit(subject) {
      const before = bench.decisions().length;
      return enter(`/audit ${auditOf(bench, subject)}`, () => bench.decisions().length > before);
    },
    async startAfresh() {
      conversations++;
      await enter("/new", () => terminal.screen().includes("Ask anything"));
    },
    /** Waits for the dialog, answers it, and returns the screen that showed it. */
    async answer(answer) {
      const screen = await terminal.waitFor(/Start \d+ subagent[\s\S]*Allow once/);
      const outcomes = () => bench.events().filter(({ type }) => type === "outcome").length;
      const before = outcomes();
      terminal.press(...KEYS[answer]);
      await expect.poll(outcomes).toBeGreaterThan(before);
      return screen;
    },
  };
}

/** One reply that delegates these goals. */
export function jobs(bench, ...goals) {
  return bench.rehearsal.delegate(goals.map((goal) => bench.model.child(goal)));
}

export const LAUNCH = 'cd app && FOO=1 claude -p "fix it"';

export const shell = ({ version }, command) => [
  { name: version.startsWith("1.") ? "bash" : "shell", input: { command, description: "Run it" } },
];

/** Programs that only note that they ran, and the reply that runs a command among them. */
export function standIns(bench) {
  const { cwd } = bench;
  const [app, log] = [join(cwd, "app"), join(cwd, "ran")];
  mkdirSync(app);
  for (const name of ["claude", "codex", "git", "ask-bot", "gate-doctor"])
    writeFileSync(join(app, name), `#!/bin/sh\necho "${name} $1" >> '${log}'\n`, { mode: 0o755 });
  return {
    run: (command) => shell(bench, `export PATH='${app}':$PATH; ${command}`),
    ran: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
  };
}

export const numbered = (name, length) => Array.from({ length }, (_, index) => `${name} ${index + 1}`);

/** The argument for `/audit`. OpenCode 1 hands a refused command's text to the parent, which is no child. */
export function auditOf({ model }, subject) {
  model.parent(`${model.child(`Audit ${subject}`)}\n\nDelegation refused`);
  return subject;
}

export const PASSWORD = { OPENCODE_PASSWORD: "made-up", OPENCODE_SERVER_PASSWORD: "made-up" };

/** A server with no terminal UI, and a client of its API. */
export async function serve(bench) {
  const env = { ...bench.env, ...PASSWORD };
  const server = spawn(bench.executable, ["serve", "--port", "0"], { cwd: bench.cwd, env });
  const closed = once(server, "close");
  const stop = () => server.kill("SIGKILL") && closed;
  onTestFinished(stop);
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (output += chunk));
  const address = () => output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/)?.[0];
  await expect.poll(address, { timeout: 120_000 }).toBeDefined();
  const headers = { "content-type": "application/json", authorization: `Basic ${btoa("opencode:made-up")}` };
  const post = async (path, body) => {
    const response = await fetch(address() + path, { method: "POST", headers, body: JSON.stringify(body) });
    return response.json().catch(() => undefined);
  };
  return { post, stop, url: address() };
}

/** Makes the model take seconds over each call that holds this word, as a real one does. */
export async function writeSlowly(bench, word) {
  const relay = createServer(async (request, response) => {
    const options = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: await text(request),
    };
    const reply = await fetch(bench.model.url + request.url, options);
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") });
    for (const event of (await reply.text()).split(/(?<=\n\n)/)) {
      if (event.includes(word)) await sleep(2000);
      response.write(event);
    }
    response.end();
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  const settings = readFileSync(join(bench.home, "opencode.json"), "utf8");
  bench.write("opencode.json", settings.replace(bench.model.url, `http://127.0.0.1:${relay.address().port}`));
}
