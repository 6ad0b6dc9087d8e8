// What a yes costs: the fallback chain, frugal settings, tokens, and agents started from the shell.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { configure, gatedHermes, readConfig } from "./support.js";

const RATE_LIMITED = {
  status: 429,
  retryAfter: 0,
  error: { message: "Rate limit reached", type: "rate_limit_error" },
};

const VETO = `def register(ctx):
    block = {"action": "block", "message": "No."}
    ctx.register_hook("pre_tool_call", lambda args, **_: block if "vetoed" in str(args) else None)
`;

test("a child that gets HTTP 429 falls back along its own chain, and the parent keeps its own", async () => {
  const bench = await gatedHermes({ agent: { api_max_retries: 1 } });
  bench.write("gate.yaml", "unattended: allow\n");
  const { base_url, api_key } = readConfig(bench).model;
  const entry = (model) => ({ provider: "custom", model, base_url, api_key });
  const own = (fallback_providers) =>
    configure(bench, {
      fallback_providers: [entry("costly")],
      delegation: { model: "cheap", fallback_providers },
    });
  const saved = async () => {
    own(undefined);
    await bench.run(["config", "set", "delegation.fallback_providers", JSON.stringify([entry("last")])]);
  };
  const cases = [
    [() => own([entry("first"), entry("first"), entry("last")]), ["cheap", "first", "last"]],
    [() => own([]), ["cheap"]],
    [() => own(undefined), ["cheap", "costly"]],
    [() => own("inherit"), ["cheap", "costly"]],
    [saved, ["cheap", "last"]],
  ];

  // One run of Hermes, which reads its config afresh for each delegation.
  const tried = cases.map(() => new Set());
  const replies = cases.map(([prepare], index) => async () => {
    await prepare();
    const answer = ({ model }) =>
      tried[index].add(model) && ["last", "costly"].includes(model) ? { content: "Done." } : RATE_LIMITED;
    return bench.rehearsal.delegate([bench.model.child(`Audit part ${index}`, answer)]);
  });
  const parentTried = new Set();
  const failOver = ({ model }) =>
    parentTried.add(model) && model === "scripted" ? RATE_LIMITED : { content: "Done." };
  own(undefined);
  await bench.headless(bench.model.parent("Audit the parts.", ...replies, failOver));

  expect(tried.map((models) => [...models])).toEqual(cases.map(([, models]) => models));
  expect([...parentTried]).toEqual(["scripted", "costly"]);
  expect((await diagnose(bench, ["--quick"])).checks["fallback-chain"]).toMatchObject({
    status: "pass",
    message: "subagents fall back to last (custom)",
  });
});

test("after tune Hermes enforces the new limits, and the rest of the config is intact", async () => {
  const bench = await gatedHermes({ delegation: { max_iterations: 2 } });
  const path = join(bench.home, "config.yaml");
  bench.write(path, `# my settings\n${readFileSync(path, "utf8")}display:   {compact: true}  # keep\n`);
  bench.write("SOUL.md", "Be brief.");
  bench.write("gate.yaml", "unattended: allow\n");
  const before = readFileSync(path, "utf8");

  const { stdout } = await gateDoctor(bench, ["tune", "--yes", "--guidance"]);
  expect(stdout).toContain(
    "2 subagents of 2 steps each, to a depth of 1, with a time-out of 600 s, at low effort",
  );
  expect(readFileSync(path, "utf8")).toBe(
    before.replace(
      "delegation:\n",
      "delegation:\n  max_concurrent_children: 2\n  child_timeout_seconds: 600\n  reasoning_effort: low\n",
    ),
  );
  await bench.headless(bench.delegating(3, 2));
  expect(bench.model.results()[0]).toContain("max_concurrent_children is 2");
  expect(bench.model.started()).toHaveLength(2);
  expect(JSON.stringify(bench.model.requests)).toContain("Delegation is expensive");

  await gateDoctor(bench, ["tune", "--yes", "--no-guidance"]);
  expect(readFileSync(join(bench.home, "SOUL.md"), "utf8")).toBe("Be brief.");
});

test("a child's three requests are logged with the tokens that the model reported", async () => {
  const bench = await gatedHermes();
  bench.write("gate.yaml", "unattended: allow\n");
  const step = (pattern) => [{ name: "search_files", input: { pattern } }];
  const goal = bench.model.child("Search the notes", step("a"), step("b"));
  await bench.headless(bench.model.parent("Search.", bench.rehearsal.delegate([goal])));
  await expect
    .poll(() => bench.events().filter(({ type }) => type === "usage"))
    .toMatchObject([
      { session: bench.decisions()[0].session, model: "scripted", tokens: 3 * TOKENS_PER_REPLY },
    ]);
});

test("an agent launched from the shell is gated, and commands that only mention one are not", async () => {
  const bench = await gatedHermes({ plugins: { enabled: ["veto"] } });
  bench.write("plugins/veto/plugin.yaml", "name: veto\n");
  bench.write("plugins/veto/__init__.py", VETO);
  const ran = join(bench.cwd, "ran");
  for (const name of ["claude", "codex", "git", "ask-bot", "gate-doctor"]) {
    bench.write(join(bench.cwd, "app", name), `#!/bin/sh\necho "${name} $1" >> '${ran}'\n`);
    chmodSync(join(bench.cwd, "app", name), 0o755);
  }
  bench.write("gate.yaml", "launchers: [ask-bot]\n");
  const launch = 'cd app && FOO=1 claude -p "fix it"';
  const commands = [
    "claude --version",
    "codex login",
    'echo "claude -p x"',
    'git commit -m "codex exec"',
    "ask-bot hi",
    "gate-doctor allow always",
    launch,
  ];
  const shell = (command) => [
    {
      name: "terminal",
      input: { command: `export PATH='${bench.cwd}/app':$PATH; cd '${bench.cwd}'; ${command}` },
    },
  ];
  const allowOne = () => {
    bench.write("gate.yaml", "allowance: 1\n");
    return shell(launch.replace("fix it", "vetoed"));
  };
  // The launch that the other plugin blocks gives the allowance back.
  const replies = [...commands.map(shell), allowOne, shell(launch.replace("fix it", "now"))];
  await bench.headless(bench.model.parent("Use the shell.", ...replies));

  expect(readFileSync(ran, "utf8")).toBe("claude --version\ncodex login\ngit commit\nclaude -p\n");
  expect(bench.decisions()).toMatchObject([
    { decision: "block", preview: "Start 1 subagent via ask-bot? ask-bot hi" },
    { decision: "block", reason: "tampering" },
    { decision: "block", preview: "Start 1 subagent via claude? claude -p fix it" },
    { decision: "allow", reason: "allowance" },
    { decision: "allow", reason: "allowance" },
  ]);
});
