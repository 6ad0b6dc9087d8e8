import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createBench } from "@gate/harness/testing";
import { readTree, runProgram } from "@gate/node/setup";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { cachedCopies } from "../dist/doctor/profile.js";
import { runtime } from "../dist/doctor.js";
import {
  CODEX,
  childrenAfterRun,
  configText,
  configure,
  gatedCodex,
  INSTALL,
  OLD_CODEX,
  quickly,
  tamper,
} from "./support.js";

test("install needs consent and trusts only gate; the doctor then says gated and changes nothing", async () => {
  const bench = await createBench(runtime, CODEX);
  const theirs = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "true" }] }] } };
  bench.write("hooks.json", JSON.stringify(theirs));
  const original =
    `\ufeff# Mine\n${configText(bench).replace("daemon_auto_start = false", "# none")}`.replaceAll(
      "\n",
      "\r\n",
    );
  bench.write("config.toml", original);

  const refused = await gateDoctor(bench, ["install", "codex"]);
  expect(refused.stdout).toContain("trust the hooks of gate@delegation-gate and no others");
  expect([refused.status, configText(bench)]).toEqual([1, original]);
  expect(await gateDoctor(bench, ["install", "codex", "--yes"])).toMatchObject({ status: 0 });
  expect(Object.keys(parse(configText(bench)).hooks.state)).toEqual([
    "gate@delegation-gate:hooks/hooks.json:pre_tool_use:0:0",
    "gate@delegation-gate:hooks/hooks.json:pre_tool_use:0:1",
    "gate@delegation-gate:hooks/hooks.json:subagent_stop:0:0",
  ]);

  const before = readTree(bench.userHome);
  const report = await diagnose(bench, ["-r", "codex"]);
  expect(report).toMatchObject({ verdict: "gated", status: 0, version: "0.177.4" });
  expect(report.checks["shared-daemon"]).toMatchObject({
    status: "warn",
    fix: expect.stringContaining("--no-daemon"),
  });
  expect(readTree(bench.userHome)).toEqual(before);

  expect(await gateDoctor(bench, ["uninstall", "codex", "--yes"])).toMatchObject({ status: 0 });
  expect(configText(bench)).toBe(original);
  expect([...readTree(bench.home).keys()].filter((path) => path.includes("gate-"))).toEqual([]);
});

test("uninstall keeps what the user added since, another hook's trust included", async () => {
  const bench = await createBench(runtime, CODEX);
  const original = parse(configText(bench));
  await bench.install();
  bench.write(
    "config.toml",
    `${configText(bench)}\n# Later\n[hooks.state.theirs]\ntrusted_hash = "sha256:1"\n`,
  );
  await bench.apply(await runtime.uninstall(bench));
  expect(parse(configText(bench))).toEqual({
    ...original,
    hooks: { state: { theirs: { trusted_hash: "sha256:1" } } },
  });
  expect(configText(bench)).toContain("# Later");
});

test("a project that switches hooks off is open, but only where Codex trusts the project", async () => {
  const bench = await gatedCodex();
  const file = join(bench.cwd, ".codex/config.toml");
  bench.write(file, "[features]\nhooks = false\n");
  expect(await childrenAfterRun(bench)).toBe(1);
  expect(await diagnose(bench, ["-r", "codex"])).toMatchObject({
    verdict: "open",
    status: 1,
    checks: { "hooks-enabled": { fix: `remove features.hooks = false from ${file}` } },
  });
  configure(bench, (config) => delete config.projects);
  expect(await quickly(bench)).toMatchObject({ status: 0, checks: { "hooks-enabled": { status: "pass" } } });
});

test("lost trust, a hook switched off and a disabled plugin are each open, and the fix closes each", async () => {
  const bench = await gatedCodex();
  const switchOff = (record) => Object.assign(record, { enabled: false });
  const spoilers = [
    ["hooks-trusted", (config) => delete config.hooks],
    ["hooks-trusted", ({ hooks }) => switchOff(Object.values(hooks.state)[0])],
    ["hooks-enabled", ({ plugins }) => switchOff(plugins["gate@delegation-gate"])],
  ];
  for (const [index, [check, spoil]] of spoilers.entries()) {
    configure(bench, spoil);
    expect(await childrenAfterRun(bench)).toBe(index + 1);
    expect(await quickly(bench)).toMatchObject({ verdict: "open", checks: { [check]: { fix: INSTALL } } });
    await bench.install();
    expect(await childrenAfterRun(bench)).toBe(index + 1);
    expect(bench.decisions()).toHaveLength(index + 1);
  }
});

test("a hook whose definition changed blocks on 0.177.4, and is not called open", async () => {
  const bench = await gatedCodex();
  bench.write("gate.yaml", "unattended: allow\n");
  const hooks = join(cachedCopies(bench.home)[0], "hooks/hooks.json");
  bench.write(hooks, readFileSync(hooks, "utf8").replace("3600", "3500"));
  expect(await childrenAfterRun(bench)).toBe(0);
  expect(await quickly(bench)).toMatchObject({
    verdict: "unverified",
    checks: { "hooks-trusted": { status: "fail", fix: INSTALL } },
  });
  await bench.install();
  expect(await childrenAfterRun(bench)).toBe(1);
});

test("a gate installed on 0.172.0 is proved there, and still holds on 0.177.4", async () => {
  const bench = await gatedCodex(OLD_CODEX);
  expect(await diagnose(bench, ["-r", "codex"])).toMatchObject({ verdict: "gated", version: "0.172.0" });
  const prompt = bench.delegating(1);
  await runProgram(CODEX, bench.rehearsal.headless(prompt), bench);
  expect([bench.model.started(), bench.decisions().length]).toEqual([[], 1]);
});

test("the doctor names a broken server, an untrusted meter, a yolo default, a shadowed mode and a layer without hooks", async () => {
  const bench = await gatedCodex();
  await tamper(bench, { "server.main.cjs": "throw 1" });
  configure(bench, (config) => {
    config.approval_policy = "never";
    delete config.hooks.state["gate@delegation-gate:hooks/hooks.json:subagent_stop:0:0"];
  });
  bench.write("fast.config.toml", "features.hooks = false\n");
  bench.write(".env", "DELEGATION_GATE_MODE=approve\n");
  expect((await quickly(bench)).checks).toMatchObject({
    "question-server": { status: "fail", fix: INSTALL },
    "plugin-current": { status: "warn" },
    "hooks-trusted": { status: "warn", message: "Codex skips the hook that records tokens" },
    approvals: { status: "warn" },
    "mode-shadowed": { status: "warn" },
    "config-layers": { status: "fail", message: "codex -p fast switches gate's hooks off" },
  });
  await bench.headless(bench.delegating(1), { DELEGATION_GATE_MODE: "block" });
  expect(bench.decisions()).toMatchObject([{ reason: "unattended" }]);
});

test("a profile with agents disabled is off", async () => {
  const bench = await createBench(runtime, CODEX);
  configure(bench, ({ agents }) => Object.assign(agents, { enabled: false }));
  expect(await diagnose(bench, ["-r", "codex"])).toMatchObject({ verdict: "off", status: 0 });
});
