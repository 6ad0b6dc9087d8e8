// The built plugin, fed recorded and faulty events.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { openLedger } from "@gate/node";
import { expect, test, vi } from "vitest";
import { scratch } from "../../../test/support.js";

const { default: plugin } = createRequire(import.meta.url)("../dist/assets/openclaw/index.cjs");
const fixture = (name) =>
  JSON.parse(readFileSync(join(import.meta.dirname, "fixtures", `${name}.json`), "utf8"));
const ATTENDED = fixture("tool-search-inner.2026.9.6");

function load({
  version = "2026.9.6",
  policy = "",
  entries = {},
  home = scratch(),
  state = home,
  ...api
} = {}) {
  vi.stubEnv("XDG_CONFIG_HOME", home);
  writeFileSync(join(home, "gate.yaml"), policy);
  const hooks = {};
  plugin.register({
    config: {},
    rootDir: join(home, "extensions", "delegation-gate"),
    logger: { warn() {} },
    runtime: {
      version,
      state: { resolveStateDir: () => state },
      agent: {
        resolveAgentWorkspaceDir: () => home,
        session: { getSessionEntry: ({ sessionKey }) => entries[sessionKey] },
      },
    },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerCommand() {},
    ...api,
  });
  const feed = async ({ event, ctx }) => hooks.before_tool_call(event, ctx);
  return {
    home,
    feed,
    hooks,
    call: (toolName, params) => feed({ event: { toolName, params }, ctx: ATTENDED.ctx }),
    decisions: () => [...openLedger(home).history()].filter(({ type }) => type === "decision"),
  };
}

test.each([
  ["tool-search-inner", "ask", "consent"],
  ["acp", "ask", "consent"],
  ["automations", "ask", "uncountable"],
  ["cli", "block", "unattended"],
  ["cron", "block", "unattended"],
  ["after-wake", "block", "cannot-ask"],
])("the recorded %s call gives %s", async (name, decision, reason) => {
  const { feed, decisions } = load();
  expect(await feed(fixture(`${name}.2026.9.6`))).toHaveProperty(
    decision === "ask" ? "requireApproval" : "block",
  );
  expect(decisions()).toMatchObject([{ decision, reason }]);
});

test("Tool Search's outer call is left alone", async () => {
  const { feed, decisions } = load();
  expect(await feed(fixture("tool-search-outer.2026.9.6"))).toBeUndefined();
  expect(decisions()).toEqual([]);
});

test("a child counts in its root's session, and is blocked if that cannot be found", async () => {
  const call = fixture("in-child.2026.9.6");
  const entries = { [call.ctx.sessionKey]: call.entry, [call.entry.spawnedBy]: { sessionId: "root" } };
  const { feed, decisions } = load({ entries, policy: "allowance: 1" });
  expect(await feed(call)).toBeUndefined();
  expect(decisions()).toMatchObject([{ session: "root" }]);
  expect((await load({ entries, policy: "nested: block" }).feed(call)).blockReason).toContain(
    "may not delegate",
  );
  for (const broken of [{}, { ...entries, [call.entry.spawnedBy]: { spawnedBy: call.ctx.sessionKey } }])
    expect((await load({ entries: broken, policy: "allowance: 1" }).feed(call)).blockReason).toContain(
      "no record",
    );
});

test.each(["2026.3.24", "2026.3.28-beta.1", "unknown", null])("version %s blocks", async (version) => {
  const { blockReason } = await load({ version }).feed(fixture("spawn.2026.3.24"));
  expect(blockReason).toContain("approve mode acts as block");
});

test.each([
  ["2026.3.28", 200, 256],
  ["2026.7.1", 400, 512],
])("the question on %s fits its limit", async (version, least, most) => {
  const event = { toolName: "sessions_spawn", params: { task: "Audit \u001b[31mit. ".repeat(1_000_000) } };
  // These releases do not say who asked, which must not read as an unattended run.
  const { feed } = load({ version, policy: "unattended: allow" });
  const { description } = (await feed({ ...fixture("spawn.2026.3.24"), event })).requireApproval;
  expect(description).toMatch(/^Start 1 subagent.*\nAudit it\. Audit it\..*…$/);
  expect(description.length).toBeGreaterThan(least);
  expect(description.length).toBeLessThanOrEqual(most);
});

test.each(["allow-once", "deny", "timeout", "cancelled", "constructor"])(
  "%s stores no grant",
  async (answer) => {
    const { feed } = load();
    await (await feed(ATTENDED)).requireApproval.onResolution(answer);
    // The same call id again is a new child, and is asked about.
    const { description } = (await feed(ATTENDED)).requireApproval;
    expect(description).toContain(`That makes ${answer === "allow-once" ? 2 : 1} of 20`);
  },
);

test("always reaches another copy of the plugin, unless it answered a question at the ceiling", async () => {
  const { feed, home } = load({ policy: "ceiling: 0" });
  await (await feed(ATTENDED)).requireApproval.onResolution("allow-always");
  await (await load({ home }).feed(ATTENDED)).requireApproval.onResolution("allow-always");
  expect(await load({ home }).feed(ATTENDED)).toBeUndefined();
});

test.each(["/extensions/delegation-gate", "/git/git-0a1b/repo", "\\git\\git-0a1b\\repo"])(
  "a run with a temporary state folder obeys the profile that holds the plugin in %s",
  async (folder) => {
    const home = scratch();
    const { feed } = load({ home, rootDir: home + folder, state: scratch(), policy: "mode: block" });
    expect((await feed(ATTENDED)).blockReason).toContain("block mode");
  },
);

test("the hook stays if OpenClaw refuses the command", async () => {
  const registerCommand = () => {
    throw new Error("taken");
  };
  expect(await load({ registerCommand }).feed(ATTENDED)).toHaveProperty("requireApproval");
});

test.each([
  [{ model: "big", context: "fork" }, {}, "on big, with forked context?"],
  [{ runtime: "acp", agentId: "codex" }, { defaults: { model: "own" } }, "via codex?"],
  [{}, { defaults: { model: { primary: "own" } } }, "on own (inherited)?"],
  [{}, { defaults: { model: "own", subagents: { model: "cheap" } } }, "on cheap?"],
  [{ agentId: "b" }, { defaults: { model: "own" }, entries: { b: { model: "other" } } }, "on other?"],
])("the preview of %j with %j says what it costs", async (params, agents, facts) => {
  const { requireApproval } = await load({ config: { agents } }).call("sessions_spawn", {
    task: "x",
    ...params,
  });
  expect(requireApproval.description).toContain(`Start 1 subagent ${facts}`);
});

const once = { kind: "at", at: "2030-01-01T00:00:00Z" };
const hourly = { kind: "every", everyMs: 3_600_000 };
const turn = { kind: "agentTurn", message: "Work" };
const reminder = { schedule: once, payload: { kind: "systemEvent", text: "Tea" } };

test.each([
  ["sessions_send", { message: "Work" }, 1],
  ["sessions_send", { message: "Note", mode: "notify" }, 0],
  ["subagents", { action: "list" }, 0],
  ["subagents", { action: "steer", target: "1", message: "Work" }, 1],
  ["automations", { action: "list" }, 0],
  ["automations", { action: "run", jobId: "a" }, 1],
  ["automations", { action: "wake", text: "Work" }, 0],
  ["automations", { action: "wake", text: "Work", agentId: "helper" }, 1],
  ["automations", { action: "add", job: reminder }, 0],
  ["automations", { action: "add", job: { ...reminder, agentId: "helper" } }, 1],
  [
    "automations",
    { action: "add", job: { ...reminder, data: { schedule: hourly, payload: turn } } },
    "unknown",
  ],
  ["automations", { action: "add", job: { schedule: once, payload: turn } }, 1],
  ["automations", { action: "add", message: "Work", everyMs: 1000 }, "unknown"],
  ["automations", { action: "update", jobId: "a", job: { enabled: false } }, 0],
  ["automations", { action: "update", jobId: "a", job: { enabled: true } }, "unknown"],
  ["automations", { action: "update", jobId: "a", job: {}, message: "Work" }, "unknown"],
  ["automations", { action: "something new" }, "unknown"],
  ["cron", { action: "update", jobId: "a", patch: { schedule: hourly } }, "unknown"],
])("%s %j counts as %s", async (tool, params, count) => {
  const { call, decisions } = load({ policy: "mode: block" });
  expect((await call(tool, params))?.block).toBe(count === 0 ? undefined : true);
  expect(decisions().map((decision) => decision.count)).toEqual(count === 0 ? [] : [count]);
});

test("a faulty event blocks a delegation, naming the field, and leaves other calls alone", async () => {
  const { feed, call } = load({ policy: "allowance: 9" });
  for (const params of [undefined, null, "{", 3])
    expect((await call("sessions_spawn", params)).blockReason).toContain('no valid "event.params"');
  for (const ctx of [undefined, {}, { sessionKey: 5 }])
    expect((await feed({ ...ATTENDED, ctx })).blockReason).toContain('no valid "context');
  expect(await feed({ event: { toolName: "read" } })).toBeUndefined();
});

test("arguments of any type or depth are still asked about", async () => {
  const deep = JSON.parse(`${'{"job":'.repeat(3000)}1${"}".repeat(3000)}`);
  for (const tool of ["sessions_spawn", "sessions_send", "automations"])
    for (const value of [deep, [], 7, null])
      expect(
        await load().call(tool, { task: value, message: value, job: value, action: value }),
      ).toHaveProperty("requireApproval");
});

test("a hint needs the child's whole brief", async () => {
  const question = async (more) =>
    (await load().call("sessions_spawn", { task: "Fix this", ...more })).requireApproval.description;
  expect(await question({ attachments: [] })).toContain("Hint: a subagent cannot see this conversation");
  for (const more of [{ context: "fork" }, { attachments: [{ name: "a.txt" }] }, { resumeSessionId: "a" }])
    expect(await question(more)).not.toContain("Hint");
});

test("no fault stops an ordinary command, and each stops a launch", async () => {
  const orphan = fixture("in-child.2026.9.6").ctx;
  for (const [ctx, policy, cause] of [
    [orphan, "allowance: 9", "no record"],
    [undefined, "allowance: 9", 'no valid "context'],
    [ATTENDED.ctx, "nonsense", "gate.yaml"],
  ]) {
    const { feed } = load({ policy });
    const run = (command) => feed({ event: { toolName: "exec", params: { command } }, ctx });
    for (const command of ["ls", 'git commit -m "codex exec"', 7]) expect(await run(command)).toBeUndefined();
    expect((await run("claude -p x")).blockReason).toContain(cause);
  }
});

test("Code Mode's script is not read as a shell command", async () => {
  const event = { toolName: "exec", toolKind: "code_mode_exec", params: { command: "claude -p" } };
  expect(await load().feed({ ...ATTENDED, event })).toBeUndefined();
});

test("a child's turns add up across copies of the plugin, and a parent's are not recorded", async () => {
  const { ctx, entry } = fixture("in-child.2026.9.6");
  const profile = {
    home: scratch(),
    entries: { [ctx.sessionKey]: entry, [entry.spawnedBy]: { sessionId: "root" } },
  };
  const report = (usage, from = ctx) =>
    load(profile).hooks.llm_output({ provider: "p", model: "m", usage }, from);
  await report(undefined);
  await report({ input: 1, output: 20, cacheRead: 300, cacheWrite: 4000, total: 7 });
  await report({ input: 50_000 });
  await report({ input: 9 }, ATTENDED.ctx);
  const events = [...openLedger(profile.home).history()];
  expect(events).toMatchObject(
    ["unknown", 4321, 54_321].map((tokens) => ({
      session: "root",
      child: events[0].child,
      model: "p/m",
      tokens,
    })),
  );
});
