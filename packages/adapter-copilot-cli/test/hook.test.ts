// The built hook, run as Copilot runs it.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_PLUGIN } from "../dist/assets.js";
import { situationOf } from "../dist/host/situation.js";
import { usageIn } from "../dist/host/usage.js";
import recorded from "./fixtures/task.1.0.102.json" with { type: "json" };

function feed(input, files = {}) {
  const env = { HOME: scratch(files), PATH: process.env.PATH };
  const args = [join(BUILT_PLUGIN, "run-hook.sh"), "hook"];
  const { status, stdout, stderr } = spawnSync("sh", args, { input, env, encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout ? JSON.parse(stdout) : undefined;
}

const call = (changes) => JSON.stringify({ ...recorded, ...changes });

test("a question shows the model's text as text, also when the arguments are JSON text", () => {
  const toolArgs = { prompt: "Count\u001b[2J\r\nfiles", model: "opus" };
  for (const form of [toolArgs, JSON.stringify(toolArgs)]) {
    expect(feed(call({ toolArgs: form }))).toEqual({
      permissionDecision: "ask",
      permissionDecisionReason: expect.stringMatching(
        /^Start 1 subagent on opus\? That makes 1 of 20 this hour\.\nCount files\n\(gate \w+\)$/,
      ),
    });
  }
});

test.each([
  [{ agent_id: "a" }, "1 subagent?"],
  [{ agent_ids: ["a", "b", "c"] }, "3 subagents?"],
  [{ agent_id: "a", scope: "siblings" }, "an unknown number"],
  [{ agent_ids: [] }, "an unknown number"],
])("write_agent to %j wakes %s", (target, count) => {
  const reply = feed(call({ toolName: "write_agent", toolArgs: { message: "More", ...target } }));
  expect(reply.permissionDecisionReason).toContain(`Start ${count}`);
});

test("a question has a hint from the child's prompt", () => {
  const reply = feed(call({ toolArgs: { prompt: "Read README.md" } }));
  expect(reply.permissionDecisionReason).toContain("Hint: one tool call would be cheaper.");
});

test("a child's tokens are found behind megabytes of other events, and are unknown if none are reported", async () => {
  const usage = { model: "small", inputTokens: 100, outputTokens: 5 };
  const run = (agentId, ...middle) => [
    { type: "subagent.started", agentId, data: {} },
    ...middle,
    { type: "assistant.message", agentId, data: {} },
    { type: "hook.start", data: { hookType: "subagentStop", input: { agentId, timestamp: 7 } } },
  ];
  const request = (agentId) => ({ type: "session.usage_record", agentId, data: { usage } });
  const padding = { type: "tool.execution_complete", data: { text: "x".repeat(3e6) } };
  const events = [...run("a1", request("a1"), request(), padding, request("a1")), ...run("a2")];
  const folder = scratch({ "events.jsonl": events.map((event) => JSON.stringify(event)).join("\n") });
  const path = join(folder, "events.jsonl");
  expect(await usageIn(path, "a1", 7)).toEqual({ model: "small", tokens: 210 });
  expect(await usageIn(path, "a2", 7)).toEqual({ tokens: "unknown" });
});

test("an allowed call and another tool get no reply, so Copilot's own rules apply", () => {
  expect(feed(call(), { ".copilot/gate.yaml": "allowance: 1" })).toBeUndefined();
  expect(feed(call({ toolName: "read_agent", toolArgs: 7 }))).toBeUndefined();
});

test.each([
  [["auto"], "deny"],
  [["auto", "off"], "ask"],
])("the latest of the permission modes %j decides", (modes, permissionDecision) => {
  const events = modes.map(
    (mode) => `{"type":"session.permissions_changed","data":{"allowAllPermissionMode":"${mode}"}}`,
  );
  const files = {
    [`.copilot/session-state/${recorded.sessionId}/events.jsonl`]: ["{}", ...events].join("\n"),
  };
  expect(feed(call(), files)).toMatchObject({ permissionDecision });
});

test.each([
  ["empty", "", "not valid JSON"],
  ["truncated", call().slice(0, -9), "not valid JSON"],
  ["wrongly typed", call({ toolArgs: 7 }), '"toolArgs"'],
  ["path-like", call({ parentAgentId: "../up" }), '"parentAgentId"'],
  ["deeply nested", `${"[".repeat(1e5)}${"]".repeat(1e5)}`, "the event has"],
  ["10 MB", call({ toolArgs: { prompt: "x".repeat(1e7) } }), "limit of 4 MB"],
])("%s input blocks, naming the cause", (_name, input, cause) => {
  expect(feed(input)).toEqual({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining(cause),
  });
});

test("a call that comes before the session's first events waits to learn the mode", async () => {
  const home = scratch({ "session-state/s/workspace.yaml": "" });
  const situation = situationOf(home, "s", undefined);
  const assisted = '{}\n{"type":"session.permissions_changed","data":{"mode":"assisted"}}\n';
  writeFileSync(join(home, "session-state/s/events.jsonl"), assisted);
  expect(await situation).toMatchObject({ canAsk: "no" });
});
