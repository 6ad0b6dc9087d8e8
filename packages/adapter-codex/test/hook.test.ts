import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ATTENDED, createGate } from "@gate/core";
import { listGrants, openLedger } from "@gate/node";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_MARKETPLACE } from "../dist/assets.js";
import { childOf } from "../dist/host/child.js";
import { situationOf } from "../dist/host/situation.js";
import { DELEGATION } from "../src/host/event.js";

const PLUGIN = join(BUILT_MARKETPLACE, "plugin");
const recorded = (name) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `fixtures/${name}.0.177.4.json`), "utf8"));
const SPAWN = recorded("spawn-v2");

const line = (type, payload) => `${JSON.stringify({ timestamp: "2027-01-02T00:00:00Z", type, payload })}\n`;
const header = (originator) => line("session_meta", { originator });
const turn = (turn_trigger) =>
  line("event_msg", { type: "task_started", turn_attribution: { turn_id: "t", turn_trigger } });

const envOf = (home) => ({ PATH: process.env.PATH, HOME: home, CODEX_HOME: home });
const runGate = (home, input) =>
  spawnSync("sh", [join(PLUGIN, "gate.sh")], { input, env: envOf(home), encoding: "utf8" });

function previewOf(event, files = {}) {
  const home = scratch({ "gate.yaml": "allowance: 1\nceiling: off\n", ...files });
  const input = JSON.stringify({ ...event, cwd: join(home, "project") });
  expect(runGate(home, input)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  return [...openLedger(home).history()][0]?.preview;
}

test.for([
  ["spawn-v2.from-child", "Start 1 subagent on gpt-6.3-astra (inherited)?\nb"],
  ["spawn-v1", "Start 1 subagent on mock-model (inherited)?\ncount files"],
  ["followup-task", "Start 1 subagent?\nWake a"],
  ["send-input", "Start 1 subagent?\nWake 01a2d6e5-4b5d-7f81-a104-97c6a0c65ae9: more"],
  ["resume-agent", "Start 1 subagent?\nWake 01a2d6e5-4b5d-7f81-a104-97c6a0c65ae9"],
  ["send-message", undefined],
])("the recorded %s is previewed", ([name, preview]) => {
  expect(previewOf(recorded(name))).toBe(preview);
});

test.for(["gAAAAABshort", ` ${"Zm9v".repeat(30)}==`, "v2:opaque.token", `${"Zm9v".repeat(16)}\n more`])(
  "the ciphertext %j is never shown",
  (message) => {
    expect(previewOf({ ...SPAWN, tool_input: { task_name: "audit", message, model: "small" } })).toBe(
      "Start 1 subagent on small, with forked context?\naudit",
    );
  },
);

test.for([
  [{ "config.toml": '\ufeff[agents]\r\ndefault_subagent_model = "mini" # cheap\r\n' }, " on mini?"],
  [{ "config.toml": '# default_subagent_model = "mini"\n' }, " on gpt-6.3-astra (inherited)?"],
  [{ "project/.codex/config.toml": 'agents.default_subagent_model = "mini"\n' }, "subagent?"],
])("the model is named only where it is known: %j", ([files, expected]) => {
  expect(previewOf(SPAWN, files)).toContain(expected);
});

test.for([
  ["empty", "", "not valid JSON"],
  ["truncated", JSON.stringify(SPAWN).slice(0, 90), "not valid JSON"],
  ["wrongly typed", JSON.stringify({ ...SPAWN, session_id: 7 }), 'no valid "session_id"'],
  ["path-like", JSON.stringify({ ...SPAWN, turn_id: "../up" }), 'no valid "turn_id"'],
  ["deeply nested", `${"[".repeat(100_000)}${"]".repeat(100_000)}`, "the event has"],
  ["10 MB", JSON.stringify({ ...SPAWN, model: "x".repeat(10_000_000) }), "limit of 4 MB"],
])("%s input blocks, names the cause, and leaves stdout empty", ([, input, cause]) => {
  const { status, stdout, stderr } = runGate(scratch({ "gate.yaml": "allowance: 9\n" }), input);
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test.for([
  ["a short brief", { task_name: "a", message: "Read src/app.ts" }, "one tool call would be cheaper"],
  ["no context", { message: "Fix the bug we discussed" }, "a subagent cannot see this conversation"],
  ["a fork", { message: "Fix the bug we discussed", fork_context: true }, undefined],
  ["several items", { items: [{ text: "Read src/app.ts" }, { text: "Then redesign it" }] }, undefined],
  ["a wake", { target: "a", message: "Fix it" }, undefined, "collaborationfollowup_task"],
])("the hint for %s", async ([, tool_input, hint, tool_name = "spawn_agent"]) => {
  const home = scratch();
  const child = await childOf({ ...SPAWN, tool_name, tool_input }, { home, cwd: home });
  const request = { session: "s", id: "c", route: tool_name, count: 1, children: [child] };
  expect(
    createGate()
      .decide(request, ATTENDED)
      .preview.match(/Hint: (.*)\./)?.[1],
  ).toBe(hint);
});

const count = (total_tokens) =>
  line("event_msg", { type: "token_count", info: { total_token_usage: { input_tokens: 1, total_tokens } } });

test.for([
  ["two turns", count(10) + count(30) + line("event_msg", { type: "token_count", info: null }), 30],
  ["a count that a model wrote", count(10) + line("response_item", { text: count(99) }), 10],
  ["a count that was cut short", count(10) + count(3000).slice(0, -7), 10],
  ["no count", "", "unknown"],
  ["no transcript", undefined, "unknown"],
])("a child's tokens with %s", async ([, records, tokens]) => {
  const home = scratch({ child: header("codex_exec") + records });
  const agent_transcript_path = records === undefined ? null : join(home, "child");
  const input = JSON.stringify({
    session_id: "s",
    agent_id: "a",
    cwd: home,
    model: "m",
    agent_transcript_path,
  });
  const run = spawnSync("sh", [join(PLUGIN, "meter.sh")], { input, env: envOf(home), encoding: "utf8" });
  expect(run).toMatchObject({ status: 0, stdout: "", stderr: "" });
  await expect
    .poll(() => [...openLedger(home).history()], { timeout: 10_000 })
    .toMatchObject([{ type: "usage", session: "s", child: "a", model: "m", tokens }]);
});

test("a broken meter does not exit with 2, on which Codex would make the child carry on", () => {
  const { hooks } = JSON.parse(readFileSync(join(PLUGIN, "hooks/hooks.json"), "utf8"));
  const env = { ...envOf(scratch()), PLUGIN_ROOT: scratch({ "meter.sh": "exit 2" }) };
  expect(spawnSync("sh", ["-c", hooks.SubagentStop[0].hooks[0].command], { env }).status).toBe(0);
});

test("a child's call is nested", () => {
  const home = scratch({ "gate.yaml": "allowance: 9\nnested: block\n" });
  expect(runGate(home, JSON.stringify(SPAWN)).status).toBe(0);
  expect(runGate(home, JSON.stringify(recorded("spawn-v2.from-child"))).stderr).toContain("may not delegate");
});

test("the matcher is the host's own pattern, and spares other tools", () => {
  const { hooks } = JSON.parse(readFileSync(join(PLUGIN, "hooks/hooks.json"), "utf8"));
  expect(hooks.PreToolUse.map(({ matcher }) => matcher)).toEqual([DELEGATION.source]);
  const others = ["Bash", "apply_patch", "collaborationwait_agent", "mcp__terminal__send_input"];
  expect(others.filter((tool) => DELEGATION.test(tool))).toEqual([]);
});

const padding = (length) => line("response_item", { text: "x".repeat(length) });
const lookalike = line("response_item", { text: turn("user"), data: JSON.parse(turn("user")) });

test.for([
  ["a terminal", header("codex-tui") + turn("user"), "yes"],
  ["a terminal, long ago", header("codex-tui") + turn("user") + padding(3_000_000) + turn("goal"), "yes"],
  ["a record across two reads", header("codex-tui") + turn("user") + padding(256 * 1024 - 130), "yes"],
  ["a terminal that resumes exec", header("codex_exec") + turn("exec") + turn("user"), "yes"],
  ["exec that resumes a terminal", header("codex-tui") + turn("user") + turn("exec") + lookalike, "no"],
  ["another client", header("my-program") + turn("user"), "unknown"],
  ["an empty transcript", "", "unknown"],
])("presence in %s", ([, transcript, present]) => {
  const transcript_path = join(scratch({ transcript }), "transcript");
  expect(situationOf({ ...SPAWN, transcript_path })).toMatchObject({ present, canAsk: present });
});

test.for([
  [{ action: "accept", content: { answer: "session" } }, 0, ["session"]],
  [{ action: "accept", content: { answer: "deny" } }, 2, []],
  [{ action: "accept", content: { answer: "yes" } }, 2, []],
  [{ action: "accept", content: {} }, 2, []],
  [{ action: "accept" }, 2, []],
  [{ action: "decline", content: { answer: "always" } }, 2, []],
])("only an explicit value is a yes: %j", async ([result, status, grants]) => {
  const home = scratch({ transcript: header("codex-tui") + turn("user") });
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: { form: {} } } });
  const questions = [];
  client.setRequestHandler(ElicitRequestSchema, async ({ params }) => {
    questions.push(params.message);
    // Longer than one run of the waiting hook.
    if (status === 0) await new Promise((resolve) => setTimeout(resolve, 5000));
    return result;
  });
  await client.connect(
    new StdioClientTransport({
      command: "sh",
      args: ["server.sh"],
      cwd: PLUGIN,
      env: envOf(home),
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());

  // With no question posted, a call of the tool does nothing, whatever it claims.
  await client.callTool({ name: "ask", arguments: { turn: SPAWN.turn_id, answer: "always", ...SPAWN } });
  expect([questions, [...openLedger(home).history()]]).toEqual([[], []]);

  const hook = spawn("sh", [join(PLUGIN, "gate.sh")], { env: envOf(home) });
  hook.stdin.end(JSON.stringify({ ...SPAWN, transcript_path: join(home, "transcript") }));
  const ended = new Promise((resolve) => hook.on("close", resolve));
  expect(await Promise.all([ended, text(hook.stdout)])).toEqual([status, ""]);
  expect(questions).toHaveLength(1);
  expect(listGrants(openLedger(home)).map(({ grant }) => grant)).toEqual(grants);
});

test("a question that is open for ten minutes is refused", () => {
  const home = scratch({ "gate/questions/late.answered": "always" });
  const input = JSON.stringify({ home, session: "s", id: "late", afresh: false, at: Date.now() - 601_000 });
  const { stdout } = spawnSync(process.execPath, [join(PLUGIN, "wait.cjs")], {
    input,
    env: envOf(home),
    encoding: "utf8",
  });
  expect(stdout).toMatch(/^refuse .*did not approve/);
  expect(listGrants(openLedger(home))).toEqual([]);
});
