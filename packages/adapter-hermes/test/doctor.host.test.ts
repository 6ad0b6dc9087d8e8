import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { prove } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import {
  ALWAYS,
  configure,
  gatedHermes,
  HERMES,
  HERMES_WITHOUT_APPROVE,
  readConfig,
  releaseOf,
} from "./support.js";

const problems = ({ checks }) => Object.values(checks).filter(({ status }) => status !== "pass");

test("a healthy profile is gated, but only by a proof", async () => {
  const bench = await gatedHermes();
  const report = await diagnose(bench);
  expect(report).toMatchObject({
    status: 0,
    runtime: "hermes",
    version: bench.version,
    profile: "default",
    home: bench.home,
    mode: { configured: "approve", effective: "approve" },
    verdict: "gated",
    checks: {
      "plugin-loaded": { status: "pass", fix: null },
      "approve-honoured": { status: "pass" },
      proof: { status: "pass" },
    },
  });
  expect(problems(report)).toEqual([]);
  expect(await diagnose(bench, ["--quick"])).toMatchObject({ status: 0, verdict: "unverified" });
});

test("a profile with the toolset disabled is off, unless a chat platform still offers it", async () => {
  const bench = await createBench(runtime, HERMES);
  await bench.run(["tools", "disable", "delegation"]);
  expect(await diagnose(bench)).toMatchObject({ status: 0, verdict: "off" });
  bench.write(".env", "TELEGRAM_BOT_TOKEN=made-up\n");
  expect(await diagnose(bench)).toMatchObject({ status: 1, verdict: "open" });
});

const core = (bench) => join(releaseOf(bench), "hook.cjs");
const FAULTS = {
  "not installed": [
    "open",
    "plugin-installed",
    (bench) => rmSync(join(bench.home, "plugins"), { recursive: true }),
  ],
  "not enabled": ["open", "plugin-enabled", (bench) => configure(bench, { plugins: {} })],
  "listed under plugins.disabled": [
    "open",
    "plugin-enabled",
    (bench) => configure(bench, { plugins: { enabled: ["delegation-gate"], disabled: ["delegation-gate"] } }),
  ],
  "a shim that fails on import": [
    "open",
    "plugin-loaded",
    (bench) => bench.write(join(releaseOf(bench), "calls.py"), "import nowhere\n"),
  ],
  "a shim that loads and gates nothing": [
    "open",
    "proof",
    (bench) => {
      const shim = join(releaseOf(bench), "calls.py");
      bench.write(shim, `${readFileSync(shim, "utf8")}\nIDLE_ACTIONS.clear()\n`);
    },
  ],
  "a deleted bundle": ["unverified", "core-reachable", (bench) => rmSync(core(bench))],
  "a gate that blocks only because it crashes": [
    "unverified",
    "proof",
    (bench) =>
      bench.write(
        core(bench),
        `if (fs = require("fs"), fs.readFileSync(0).includes("request")) throw 1; console.log('{"directive":null}')`,
      ),
  ],
  "safe mode in .env": [
    "open",
    "safe-mode",
    (bench) => bench.write(".env", 'export HERMES_SAFE_MODE="1"\r\n'),
  ],
};

test.each(Object.entries(FAULTS))("%s is not gated, and has a fix", async (name, [verdict, id, sabotage]) => {
  const bench = await gatedHermes();
  sabotage(bench);
  const report = await diagnose(bench);
  expect(report).toMatchObject({ status: 1, verdict });
  expect(problems(report)).toEqual([
    { id, status: "fail", message: expect.any(String), fix: expect.any(String) },
  ]);

  if (name === "safe mode in .env") expect(await prove(runtime, bench)).toMatchObject({ result: "open" });
  else expect(await runtime.install(bench)).not.toEqual([]);
});

test("on 0.18.0 it reports the downgrade to block", async () => {
  expect(await diagnose(await gatedHermes({}, HERMES_WITHOUT_APPROVE))).toMatchObject({
    status: 0,
    verdict: "gated",
    mode: { configured: "approve", effective: "block" },
    checks: { "approve-honoured": { status: "warn", message: expect.stringContaining("acts as block") } },
  });
});

test("an allowance and a stored always are stated, and one broken profile hides no other", async () => {
  const bench = await gatedHermes();
  for (const [name, settings] of Object.entries({ chat: { command_allowlist: [ALWAYS] }, broken: {} })) {
    configure(bench, settings, `profiles/${name}`);
    await bench.apply(await runtime.install({ ...bench, name, home: join(bench.home, "profiles", name) }));
  }
  bench.write("gate.yaml", "allowance: 4\n");
  bench.write("profiles/broken/config.yaml", "plugins: [\n");
  const before = readTree(bench.home);

  const { status, stdout } = await gateDoctor(bench, ["--all"]);
  expect(status).toBe(1);
  expect(stdout.split("\n")).toEqual([
    "1 of 3 profiles needs attention. No tokens were spent.",
    "",
    `hermes ${bench.version}`,
    "  default  gated  asks after an allowance of 4 subagents an hour",
    expect.stringMatching(/^ {2}broken {3}OPEN {3}.*config\.yaml: .* at line 2/),
    "                  fix: mend the file; until then Hermes loads no plugins",
    '  chat     gated  "always" is stored; asks again past 20 an hour',
    "",
  ]);
  expect(readTree(bench.home)).toEqual(before);
});

test("a planted credential reaches neither the copy, the runtime nor the model", async () => {
  const SECRET = "planted-credential-5f1c";
  const bench = await gatedHermes();
  configure(bench, {
    model: { ...readConfig(bench).model, api_key: SECRET },
    delegation: { api_key: SECRET, max_iterations: 9 },
    mcp_servers: { notes: { command: "true", env: { KEY: SECRET } } },
    plugins: { enabled: ["delegation-gate"], entries: { other: { token: SECRET } } },
  });
  for (const path of [".env", "auth.json", "SOUL.md", "memories/MEMORY.md"])
    bench.write(path, `OPENAI_API_KEY=${SECRET}\n`);

  const seen = [];
  const watched = {
    ...runtime,
    async rehearse(target, stage, copy) {
      const rehearsal = await runtime.rehearse(target, { ...stage, modelUrl: bench.model.url }, copy);
      seen.push(JSON.stringify([stage.env, rehearsal.env]), ...readTree(join(stage.userHome, "..")).values());
      return rehearsal;
    },
  };
  await prove(watched, { ...bench, env: { ...bench.env, OPENAI_API_KEY: SECRET } });
  expect(bench.model.requests).not.toEqual([]);
  expect(seen.join()).toContain("max_iterations: 9");
  expect(seen.join() + JSON.stringify(bench.model.requests)).not.toContain(SECRET);
});

test("each risky setting gets a warning with a fix", async () => {
  const bench = await gatedHermes({
    approvals: { mode: false, cron_mode: "approve" },
    delegation: { subagent_auto_approve: true, max_spawn_depth: 2 },
    fallback_providers: "[]",
    plugins: { enabled: ["asker"], isolation: "host", hook_callback_timeout: 2 },
  });
  bench.write("plugins/asker/__init__.py", 'HOOK, ACTION = "pre_tool_call", "approve"\n');
  bench.write(".env", "HERMES_YOLO_MODE=1\nDELEGATION_GATE_MODE=approve\n");
  bench.write("cron/jobs.json", '{"jobs": [{"id": "a", "prompt": "Audit"}]}');
  const release = releaseOf(bench);
  for (const [name, bytes] of readTree(release)) bench.write(join(release, "../release_0", name), bytes);
  bench.write(join(release, "../__init__.py"), "from .release_0 import register\n");

  const report = await diagnose(bench, ["--quick"], { DELEGATION_GATE_MODE: "block" });
  expect(report).toMatchObject({ status: 0, mode: { configured: "approve" } });
  expect(problems(report).every(({ status, fix }) => status === "warn" && fix)).toBe(true);
  expect(
    problems(report)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([
    "approvals-mode",
    "cron-jobs",
    "fallback-chain",
    "hook-timeout",
    "mode-shadowed",
    "other-hooks",
    "plugin-current",
    "plugin-isolation",
    "subagent-auto-approve",
    "unattended-approval",
    "yolo",
  ]);
  expect(report.checks.exposure.message).toMatch(/\d+ subagents of \d+ steps each, to a depth of 2/);
});

test("before 0.20.1, a shared gateway whose default profile lacks gate is open", async () => {
  const bench = await createBench(runtime, HERMES_WITHOUT_APPROVE);
  configure(bench, {}, "profiles/work");
  configure(bench, { gateway: { multiplex_profiles: true } });
  const { status, stdout } = await gateDoctor(bench, ["install", "hermes", "-p", "work", "--yes"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/OPEN +the shared gateway .*\n +fix: gate-doctor install hermes -p default/);
});
