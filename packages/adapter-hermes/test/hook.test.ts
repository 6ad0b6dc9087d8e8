// The built core, fed as the shim feeds it.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_PLUGIN } from "../dist/assets.js";
import recorded from "./fixtures/request.acp.0.18.0.json" with { type: "json" };

const HOOK = join(
  BUILT_PLUGIN,
  readdirSync(BUILT_PLUGIN).find((name) => name.startsWith("release_")),
  "hook.cjs",
);

function feed(input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [HOOK], {
    input,
    env: { HOME: scratch() },
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout).directive;
}

/** The recorded call, on a Hermes that can ask. */
function decide(changes = {}, files = {}) {
  const home = scratch(files);
  const place = { ...recorded.place, home, cwd: home };
  const attendance = { ...recorded.attendance, ...changes.attendance };
  return feed(
    JSON.stringify({ ...recorded, version: "0.19.0", approves: null, place, ...changes, attendance }),
  );
}

test("an external agent and its --model show in the preview, under the stable key", () => {
  expect(decide()).toEqual({
    action: "approve",
    message: "Start 1 subagent via claude on opus? That makes 1 of 20 this hour. Port the parser",
    rule_key: "delegate_task:spawn-subagents",
  });
  const tasks = [{ goal: "a", acp_command: "codex", acp_args: ["--model=o9"] }, { goal: "b" }];
  expect(decide({ args: { ...recorded.args, tasks } }).message).toContain(
    "2 subagents via codex and claude on o9 and opus?",
  );
});

test.each([
  ["tasks that only Python can parse", { args: { tasks: '[{"goal": "a", "n": NaN}]' } }, "an unknown number"],
  ["tasks of the wrong types", { args: { tasks: [null, 7, { goal: [] }] } }, "Start 3 subagents"],
  ["an empty list beside a goal", { args: { goal: "a", tasks: "[]" } }, "Start 1 subagent"],
  ["10,000 tasks", { args: { tasks: Array(10_000).fill({ goal: "Audit" }) } }, "+9995 more"],
  ["a one-off job", { tool: "cronjob", args: { action: "create", schedule: "30m" } }, "Start 1 subagent"],
  [
    "a job that repeats 4 times",
    { tool: "cronjob", args: { action: "create", schedule: "every 1h", repeat: 4 } },
    "Start 4 subagents",
  ],
  ["approvals.mode off where Hermes still prompts", { attendance: { bypass: true } }, "Start 1 subagent"],
])("it asks about %s", (_, changes, text) => {
  expect(decide(changes)).toMatchObject({ action: "approve", message: expect.stringContaining(text) });
});

test.each([
  ["an unknown version", { version: "0.0.0" }, "of an unknown version"],
  [
    "a build that hides its yolo state",
    { version: "0.30.0", attendance: { bypass: null, yolo: null } },
    "only the user can answer",
  ],
  [
    "an API client under yolo",
    { attendance: { platform: "api_server", gateway: true, listening: true, yolo: true } },
    "only the user can answer",
  ],
  ["a webhook", { attendance: { platform: "webhook", gateway: true, listening: true } }, "nobody is there"],
])("it blocks %s", (_, changes, text) => {
  expect(decide(changes)).toMatchObject({ action: "block", message: expect.stringContaining(text) });
});

test("the bundle reads a policy file and a .env", () => {
  expect(decide({}, { "gate.yaml": "allowance: 1" })).toBeNull();
  expect(decide({}, { ".env": "DELEGATION_GATE_MODE=block" }).message).toContain("block mode");
});

test.each([
  ["empty", "", "not valid JSON"],
  ["truncated", JSON.stringify(recorded).slice(0, 90), "not valid JSON"],
  ["wrongly typed", JSON.stringify({ ...recorded, session: 7 }), 'no valid "session"'],
  ["deeply nested", `${"[".repeat(500_000)}${"]".repeat(500_000)}`, "the event has"],
  ["10 MB", JSON.stringify({ ...recorded, args: { goal: "x".repeat(1e7) } }), "limit of 4 MB"],
])("%s input blocks with the cause", (_, input, cause) => {
  expect(feed(input)).toMatchObject({ action: "block", message: expect.stringContaining(cause) });
});
