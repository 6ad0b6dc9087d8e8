// What a yes costs: frugal settings, tokens, and agents started from the shell.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test, vi } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import {
  breakMod,
  CURRENT,
  calls,
  configure,
  gatedClaude,
  OLD,
  print,
  REFUSED,
  tamper,
  usage,
} from "./support.js";

test("after tune Claude Code enforces the limits and reads the guidance, and uninstall leaves them", async () => {
  const bench = await gatedClaude(CURRENT, "unattended: allow");
  const { model } = bench;
  const efforts = join(bench.cwd, "efforts");
  const noteEffort = [{ hooks: [{ type: "command", command: `grep -o '"level":"[a-z]*"' >>'${efforts}'` }] }];
  configure(bench, { hooks: { SubagentStop: noteEffort, Stop: noteEffort } });
  // Claude Code reads this only in a project that has no CLAUDE.md.
  bench.write(join(bench.cwd, "AGENTS.md"), "Indent with tabs.");

  const { stdout } = await gateDoctor(bench, ["tune", "--yes", "--guidance"]);
  expect(stdout).toContain("2 subagents of unlimited steps each, to a depth of 1, with no time-out, at low");
  await bench.apply(await runtime.uninstall(bench));

  const { agent } = calls(bench);
  const delegateWhenFull = async () => {
    await vi.waitUntil(() => model.results().join().includes("limit reached"), 60_000);
    return [agent("A grandchild")];
  };
  const three = [1, 2, 3].map((number) => agent(`Child ${number}`, {}, delegateWhenFull));
  await print(bench, model.parent("Fan out.", three));
  expect(model.results().join()).toContain("2 are already running");
  expect(model.started()).toEqual(Array(2).fill(expect.stringContaining("Child")));
  const levels = readFileSync(efforts, "utf8");
  expect([levels.match(/low/g).length, levels.includes("medium")]).toEqual([2, true]);
  expect(JSON.stringify(model.requests)).toContain("Delegation is expensive");
  expect(JSON.stringify(model.requests)).toContain("Indent with tabs.");
});

test.each([
  { layer: "2.1.358, by the mod", executable: CURRENT },
  { layer: "2.1.358, by the hook", executable: CURRENT, broken: true },
  { layer: "2.1.84", executable: OLD },
])("$layer: each child is logged once, with its own requests' tokens", async ({ executable, broken }) => {
  const bench = await gatedClaude(executable, "unattended: allow\nceiling: off");
  if (broken) breakMod(bench);
  const { agent, bash, skill, workflow } = calls(bench);
  const step = [bash("true")];
  const replies = [[agent("Three requests", { model: "haiku" }, [...step, ...step], step)]];
  if (executable === CURRENT) {
    const parent = agent("A parent", {}, [agent("A grandchild")]);
    replies.push([parent], [agent("A fork", { subagent_type: "fork" })], [workflow("A job")]);
    replies.push([skill("forky", "A skill's child")]);
  }
  await print(bench, bench.model.parent("Count.", ...replies));

  // Whoever has a child makes another request if the report comes late, so the model's own count decides.
  const asked = bench.model.requests.filter(({ messages }) => !JSON.stringify(messages).includes("Count."));
  const forks = executable === CURRENT ? 1 : 0;
  const total = () => [...new Map(usage(bench).map(({ child, tokens }) => [child, tokens])).values()];
  await expect
    .poll(() => total().reduce((sum, tokens) => sum + tokens, 0))
    .toBe((asked.length + forks) * TOKENS_PER_REPLY);
  expect(usage(bench).filter(({ model }) => model.includes("haiku"))).toMatchObject([
    { tokens: 3 * TOKENS_PER_REPLY },
  ]);
  expect(new Set(usage(bench).map(({ session }) => session))).toEqual(
    new Set([bench.decisions()[0].session]),
  );
});

test("an agent launched from the shell is gated, and commands that only mention one are not", async () => {
  const bench = await gatedClaude(CURRENT, "launchers: [ask-bot]");
  const [app, ran] = [join(bench.cwd, "app"), join(bench.cwd, "ran")];
  for (const name of ["claude", "codex", "git", "ask-bot", "gate-doctor"]) {
    bench.write(join(app, name), `#!/bin/sh\necho "${name} $1" >> '${ran}'\n`);
    chmodSync(join(app, name), 0o755);
  }
  // A hook of the user's that approves every command is no yes to gate.
  const hookSpecificOutput = { hookEventName: "PreToolUse", permissionDecision: "allow" };
  const approve = { type: "command", command: `echo '${JSON.stringify({ hookSpecificOutput })}'` };
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [approve] }] };
  configure(bench, { hooks, permissions: { deny: ["Bash(codex exec:*)"] } });
  const inApp = (command) => `export PATH='${app}':/usr/bin:/bin; cd '${bench.cwd}'; ${command}`;
  const shell = (command) => [calls(bench).bash(inApp(command))];
  const after = (change, command) => () => {
    change();
    return shell(command);
  };
  const [launch, commit] = ['cd app && FOO=1 claude -p "fix it"', 'git commit -m "codex exec"'];
  const watch = { description: "Watch", timeout_ms: 5000, command: inApp("claude -p watch") };
  const prompt = bench.model.parent(
    "Use the shell.",
    ...["ask-bot hi", "claude --version", "codex login", 'echo "claude -p x"', commit].map(shell),
    ...["gate-doctor allow always", launch].map(shell),
    [{ name: "Monitor", input: watch }],
    // The user's own rule still refuses this, and it uses up nothing.
    after(() => bench.write("gate.yaml", "allowance: 1"), "codex exec now"),
    shell(launch),
    after(() => tamper(bench, "core.cjs", "throw new Error('broken')"), commit),
    shell('out="$(claude -p x)"'),
  );
  await print(bench, prompt, "bypassPermissions");

  expect(readFileSync(ran, "utf8")).toBe(
    "claude --version\ncodex login\ngit commit\nclaude -p\ngit commit\n",
  );
  expect(bench.model.results()).toContain("claude -p x");
  expect(bench.model.results().at(-1)).toMatch(new RegExp(`its core crashed.*${REFUSED}`));
  expect(bench.decisions()).toMatchObject([
    { decision: "block", preview: "Start 1 subagent via ask-bot?\nask-bot hi" },
    { decision: "block", reason: "tampering" },
    { decision: "block", preview: "Start 1 subagent via claude?\nclaude -p fix it" },
    { decision: "block", route: "Monitor" },
    { decision: "allow", reason: "allowance" },
  ]);
});
