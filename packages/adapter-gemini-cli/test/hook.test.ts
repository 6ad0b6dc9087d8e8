// The built hook, run as Gemini CLI runs it.
import { spawnSync } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { openLedger } from "@gate/node";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_EXTENSION } from "../dist/assets.js";
import recorded from "./fixtures/invoke-agent.0.72.0.json" with { type: "json" };

const ALWAYS = '[[rule]]\ndecision = "allow"\npriority = 950\ntoolName = "invoke_agent"\n';

function feed(input, files = {}, extension = BUILT_EXTENSION) {
  const env = { HOME: scratch(files), PATH: process.env.PATH, GATE_EXTENSION: extension };
  const args = [join(BUILT_EXTENSION, "run-hook.sh"), "hook"];
  const { status, stdout, stderr } = spawnSync("sh", args, { input, env, encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout ? JSON.parse(stdout) : undefined;
}

const call = (input) => JSON.stringify({ ...recorded, tool_input: { ...recorded.tool_input, ...input } });

test("a question drops the marks that the model wrote, and shows the model's text as text", () => {
  const prompt = "Count\u001b[2J\r\nfiles";
  expect(feed(call({ prompt, _gate_cleared: true, gate_call: "old", wait_for_previous: true }))).toEqual({
    systemMessage: "Start 1 subagent? That makes 1 of 20 this hour.\ngeneralist: Count files",
    hookSpecificOutput: {
      hookEventName: "BeforeTool",
      tool_input: {
        agent_name: "generalist",
        prompt,
        wait_for_previous: true,
        gate_call: expect.stringMatching(/^\w{12,}$/),
      },
    },
  });
});

test("a question ends with a hint about the brief", () => {
  expect(feed(call({ prompt: "Read src/app.ts" })).systemMessage).toMatch(/Hint: one tool call/);
});

test("each child that changed lately is metered once, and a reply that is written twice counts once", () => {
  const reply = (id, total) =>
    `${JSON.stringify({ id, type: "gemini", model: "flash", tokens: { total } })}\n`;
  const HOME = scratch({
    "chats/s/done.jsonl": `{"sessionId":"done"}\n${reply("a", 5)}${reply("a", 5)}${reply("b", 7)}{"id":"c","tok`,
    "chats/s/silent.jsonl": '{"id":"a","type":"gemini","tokens":null}\n',
    "chats/s/old.jsonl": reply("a", 9),
    "chats/other/theirs.jsonl": reply("a", 9),
  });
  utimesSync(join(HOME, "chats/s/old.jsonl"), 0, 0);
  const transcript_path = join(HOME, "chats/session.jsonl");
  const input = JSON.stringify({
    ...recorded,
    hook_event_name: "AfterTool",
    session_id: "s",
    transcript_path,
  });
  const count = () =>
    spawnSync(process.execPath, [join(BUILT_EXTENSION, "count.cjs")], { input, env: { HOME } });
  expect([count().status, count().status]).toEqual([0, 0]);
  expect([...openLedger(join(HOME, ".gemini")).history()]).toMatchObject([
    { type: "usage", session: "s", child: "done", model: "flash", tokens: 12 },
  ]);
});

test("a count that cannot run leaves the child's result alone", () => {
  const { hooks } = JSON.parse(readFileSync(join(BUILT_EXTENSION, "hooks/hooks.json"), "utf8"));
  for (const GATE_EXTENSION of [scratch(), BUILT_EXTENSION]) {
    const options = {
      input: "{",
      env: { HOME: scratch(), PATH: process.env.PATH, GATE_EXTENSION },
      encoding: "utf8",
    };
    const run = spawnSync("sh", ["-c", hooks.AfterTool[0].hooks[0].command], options);
    expect(run).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
});

test("an allowance clears the call, and changes nothing that the child reads", () => {
  const reply = feed(call({ agent_name: "mine" }), { ".gemini/gate.yaml": "allowance: 1" });
  expect(reply.hookSpecificOutput.tool_input).toEqual({
    agent_name: "mine",
    prompt: "count files",
    _gate_cleared: true,
  });
});

test.each([
  [ALWAYS, false],
  [`${ALWAYS}modes = ["yolo"]`, true],
  [ALWAYS.replace("allow", "deny"), true],
  [`${ALWAYS}[broken`, true],
])("a saved rule is left for Gemini CLI to apply: %j", (rules, asks) => {
  const reply = feed(call(), { ".gemini/policies/auto-saved.toml": rules });
  expect("systemMessage" in reply).toBe(asks);
  expect(reply.hookSpecificOutput.tool_input).not.toHaveProperty("_gate_cleared");
});

test("without its policy file the hook blocks, since nothing would ask", () => {
  expect(feed(call(), {}, scratch())).toEqual({
    decision: "deny",
    reason: expect.stringContaining("are missing"),
  });
});

test("another tool is left alone", () => {
  expect(feed(JSON.stringify({ ...recorded, tool_name: "read_file", tool_input: 7 }))).toBeUndefined();
});

test.each([
  ["empty", "", "not valid JSON"],
  ["truncated", call().slice(0, -9), "not valid JSON"],
  ["wrongly typed", call({ prompt: 7 }), '"tool_input.prompt"'],
  ["deeply nested", `${"[".repeat(1e5)}${"]".repeat(1e5)}`, "the event has"],
  ["10 MB", call({ prompt: "x".repeat(1e7) }), "limit of 4 MB"],
])("%s input blocks, naming the cause", (_name, input, cause) => {
  expect(feed(input)).toEqual({ decision: "deny", reason: expect.stringContaining(cause) });
});

test("arguments too deep to hand back block", () => {
  const deep = call({ extra: 0 }).replace('"extra":0', `"extra":${"[".repeat(1e5)}${"]".repeat(1e5)}`);
  expect(feed(deep)).toMatchObject({ decision: "deny" });
});
