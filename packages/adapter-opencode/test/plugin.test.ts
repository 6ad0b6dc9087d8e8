// Both built halves, installed, with OpenCode 1's part played by plain objects.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger } from "@gate/node";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../test/support.js";
import { pluginFiles } from "../dist/assets.js";

const PATIENT = { timeout: 30_000 };

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** The plugins folder is a link, as a dotfile manager would make it. */
async function load(policy = "") {
  const folder = scratch({
    "package.json": '{ "type": "module" }',
    ...Object.fromEntries(pluginFiles().map(([name, bytes]) => [join("dotfiles/plugins", name), bytes])),
  });
  const home = join(folder, "opencode");
  vi.stubEnv("XDG_CONFIG_HOME", folder);
  mkdirSync(home);
  symlinkSync(join(folder, "dotfiles/plugins"), join(home, "plugins"));
  writeFileSync(join(home, "gate.yaml"), policy);

  const sessions = {
    root: { id: "root" },
    child: {
      id: "child",
      parentID: "root",
      tokens: { input: 1, output: 20, reasoning: 300, cache: { read: 4000, write: 50_000 } },
    },
    silent: { id: "silent", parentID: "root" },
    loop: { id: "loop", parentID: "loop" },
  };
  const client = { session: { get: async ({ path }) => ({ data: sessions[path.id] }) } };
  const half = async (file) => (await import(join(home, "plugins", file))).default;
  const hooks = await (await half("delegation-gate.js")).server({ directory: folder, client });
  const call = async (args, sessionID = "root", tool = "task") =>
    hooks["tool.execute.before"]({ tool, sessionID, callID: "same" }, { args });
  const part = (callID, state) =>
    hooks.event({ event: { properties: { part: { tool: "task", sessionID: "root", callID, state } } } });
  const outcome = (...args) =>
    call(...args).then(
      () => "started",
      (error) => error.message,
    );

  async function sitDown() {
    const dialogs = [];
    const terminal = { dialogs, leave() {}, open: undefined };
    const dialog = {
      replace(render, onClose) {
        dialogs.push(render());
        terminal.open = onClose;
      },
      setSize() {},
      clear() {
        terminal.open?.();
        terminal.open = undefined;
      },
    };
    await (await half("delegation-gate/tui.js")).tui({
      route: { current: { name: "home" } },
      ui: { dialog, DialogSelect: (props) => props },
      lifecycle: { onDispose: (leave) => Object.assign(terminal, { leave }) },
    });
    onTestFinished(() => terminal.leave());
    return Object.assign(terminal, { shown: () => expect.poll(() => terminal.open, PATIENT).toBeDefined() });
  }
  const idle = (sessionID) => hooks.event({ event: { type: "session.idle", properties: { sessionID } } });
  return { outcome, part, idle, sitDown, events: () => [...openLedger(home).history()] };
}

test("another tool's call is left alone, even under a faulty policy", async () => {
  const { outcome, events } = await load("nonsense");
  expect(await outcome(null, "unknown", "read")).toBe("started");
  expect(events()).toEqual([]);
});

test("a call of any shape is counted, also where the model repeats its id", async () => {
  const { outcome, events } = await load("allowance: 5");
  const deep = JSON.parse(`${"[".repeat(1000)}${"]".repeat(1000)}`);
  for (const args of [undefined, null, "text", { prompt: deep, description: 7 }, { prompt: "x".repeat(1e7) }])
    expect(await outcome(args)).toBe("started");
  expect(await outcome({})).toContain("does not show gate's dialog");
  expect(JSON.stringify(events()).length).toBeLessThan(5000);
});

test.each([
  ["unknown", "does not know the session unknown"],
  ["loop", "more than 1000 ancestors"],
  ["child", "a subagent may not delegate"],
])("a call from the session %j is refused", async (session, cause) => {
  const { outcome } = await load("allowance: 5\nnested: block");
  expect(await outcome({}, session)).toContain(cause);
});

test.each([
  ["unknown", "allowance: 5", "does not know the session unknown"],
  ["root", "nonsense", "gate.yaml"],
])("in the session %j under %j, only a launch from the shell is refused", async (session, policy, cause) => {
  const { outcome } = await load(policy);
  for (const args of [null, { command: 7 }, { command: "ls" }, { command: 'git commit -m "codex exec"' }])
    expect(await outcome(args, session, "bash")).toBe("started");
  expect(await outcome({ command: "claude -p x" }, session, "bash")).toContain(cause);
});

test("a child's tokens of every kind are recorded, and a root's are not", async () => {
  const { idle, events } = await load();
  for (const session of ["root", "unknown", "child", "silent"]) await idle(session);
  await expect.poll(events, PATIENT).toMatchObject([
    { session: "root", child: "child", tokens: 54_321 },
    { session: "root", child: "silent", tokens: "unknown" },
  ]);
});

test.each([
  [{}, true],
  [{ task_id: "child" }, false],
])("with %j, a brief that leans on the conversation gets a hint: %s", async (args, hinted) => {
  const { outcome, sitDown } = await load();
  const terminal = await sitDown();
  const result = outcome({ description: "Mend", prompt: "Fix it", ...args });
  await terminal.shown();
  terminal.dialogs[0].onSelect({ value: "deny" });
  await result;
  expect(terminal.dialogs[0].title.endsWith("Hint: a subagent cannot see this conversation.")).toBe(hinted);
});

test("only a call that started nothing gives its place back", async () => {
  const { outcome, part } = await load("allowance: 1");
  await outcome({});
  await part("same", { status: "error", error: "Unknown agent type: x" });
  expect(await outcome({})).toBe("started");
  await part("same", { status: "error", error: "Subagent failed (task_id: x): Unknown agent type: x" });
  expect(await outcome({})).toContain("refused");
});

test("a fan-out that the model writes slowly is one dialog", async () => {
  const { outcome, part, sitDown } = await load();
  const terminal = await sitDown();
  await part("second", { status: "pending" });
  const first = outcome({ prompt: "one" });
  await sleep(1500);
  await part("second", { status: "running" });
  const second = outcome({ prompt: "two" });
  await terminal.shown();
  terminal.dialogs[0].onSelect({ value: "once" });
  expect(await Promise.all([first, second])).toEqual(["started", "started"]);
  expect(terminal.dialogs).toMatchObject([
    { title: "Start 2 subagents? That makes 2 of 20 this hour.\n1. one\n2. two" },
  ]);
});

test.each([
  ["session", 1, "started"],
  ["once", 2, expect.stringContaining("did not approve")],
])(
  "after %j, a call that came while the dialog was open makes %i dialogs",
  async (value, dialogs, second) => {
    const { outcome, sitDown, events } = await load();
    const terminal = await sitDown();
    const first = outcome({ prompt: "one" });
    await terminal.shown();
    const late = outcome({ prompt: "two" }, "child");
    await expect.poll(() => events().length, PATIENT).toBe(2);
    terminal.dialogs[0].onSelect({ value });
    if (dialogs === 2) {
      await terminal.shown();
      terminal.dialogs[1].onSelect({ value: "deny" });
    }
    expect(await Promise.all([first, late])).toEqual(["started", second]);
    expect(terminal.dialogs).toHaveLength(dialogs);
  },
);

test("a question that nobody answers is refused after five minutes, and its dialog closes", async () => {
  const { outcome, sitDown } = await load();
  const terminal = await sitDown();
  vi.useFakeTimers({ toFake: ["Date"] });
  const result = outcome({ prompt: "one" }, "child");
  const pass = async (seconds) => {
    // In steps, so that the terminal's heartbeat keeps up.
    for (let left = seconds; left > 0; left -= 10) {
      vi.setSystemTime(Date.now() + 10_000);
      await sleep(120);
    }
  };
  while (!terminal.open) await sleep(20);
  await pass(290);
  expect(await Promise.race([result, "waiting"])).toBe("waiting");
  await pass(10);
  expect(await result).toContain("did not approve");
  await expect.poll(() => terminal.open, PATIENT).toBeUndefined();
});

test("a terminal that goes away is a no, and the next call is refused at once", async () => {
  const { outcome, sitDown } = await load();
  const terminal = await sitDown();
  const result = outcome({ prompt: "one" });
  await terminal.shown();
  terminal.leave();
  expect(await result).toContain("did not approve");
  expect(await outcome({})).toContain("does not show gate's dialog");
});
