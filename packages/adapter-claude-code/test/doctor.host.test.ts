import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MODE_VARIABLE } from "@gate/core";
import { createBench } from "@gate/harness/testing";
import { readTree } from "@gate/node/setup";
import { describe, expect, test } from "vitest";
import { diagnose, gateDoctor, scratch } from "../../../test/support.js";
import { installationIn } from "../dist/doctor/installation.js";
import { runtime } from "../dist/doctor.js";
import { PLUGIN_ID } from "../dist/facts.js";
import { CURRENT, configure, gatedClaude, OLD, tamper } from "./support.js";

describe.each([
  ["2.1.358", CURRENT],
  ["2.1.84", OLD],
])("%s", (version, executable) => {
  test("install, a proof that changes nothing, and an uninstall that gives back the user's bytes", async () => {
    const bench = await createBench(runtime, executable);
    const saved = '\ufeff{\r\n\t"env": { "TOKEN": "hush" },\r\n\t"apiKeyHelper": "echo made-up"\r\n}';
    bench.write("settings.json", saved);
    const installed = await gateDoctor(bench, ["install", "--yes"]);
    expect(installed).toMatchObject({ status: 0, stdout: expect.stringContaining("claude plugin install") });
    expect(installed.stdout).not.toContain("hush");

    const before = readTree(bench.home);
    expect(await diagnose(bench)).toMatchObject({ verdict: "gated", version, status: 0 });
    expect(readTree(bench.home)).toEqual(before);

    expect(await gateDoctor(bench, ["uninstall", "--yes"])).toMatchObject({ status: 0 });
    expect(readFileSync(join(bench.home, "settings.json"), "utf8")).toBe(saved);
    expect([...readTree(bench.home).keys()].filter((path) => path.includes("gate"))).toEqual([]);
  });

  test("each silent way to lose the gate lets a child start, and is `open` with its fix", async () => {
    const bench = await gatedClaude(executable, "unattended: allow");
    const [user, project, local] = [
      join(bench.home, "settings.json"),
      ...["settings.json", "settings.local.json"].map((name) => join(bench.cwd, ".claude", name)),
    ];
    const healthy = readFileSync(user);
    const blocking = { [MODE_VARIABLE]: "block" };
    const ways = [
      ["hooks-enabled", project, { disableAllHooks: true }, "remove disableAllHooks from"],
      [
        "plugin-enabled",
        local,
        { enabledPlugins: { [PLUGIN_ID]: false } },
        `remove "${PLUGIN_ID}" from enabledPlugins in`,
      ],
      ["settings-valid", user, { cleanupPeriodDays: "soon" }, 'mend or remove "cleanupPeriodDays" in'],
      ["mode-shadow", project, { env: { [MODE_VARIABLE]: "approve" } }, `remove ${MODE_VARIABLE} from`],
    ];
    await bench.headless(bench.delegating(1), blocking);
    expect(bench.model.started()).toEqual([]);

    for (const [index, [id, path, settings, fix]] of ways.entries()) {
      configure(bench, settings, path);
      await bench.headless(bench.delegating(1), blocking);
      expect(bench.model.started(), id).toHaveLength(index + 1);
      const { verdict, checks } = await diagnose(bench, [], blocking);
      const failed = Object.values(checks).filter(({ status }) => status === "fail");
      expect({ verdict, failed }).toMatchObject({ verdict: "open", failed: [{ id, fix: `${fix} ${path}` }] });
      rmSync(path);
      bench.write(user, healthy);
    }
  });

  test("install updates an earlier release, mends an edited one and enables a disabled one", async () => {
    const bench = await createBench(runtime, executable);
    const [write, ...rest] = await runtime.install(bench);
    await write.apply();
    configure(bench, { version: "0.0.1" }, "delegation-gate/.claude-plugin/plugin.json");
    await bench.apply(rest);
    expect(installationIn(bench.home).plugin.version).toBe("0.0.1");
    if (executable === CURRENT)
      expect((await diagnose(bench, ["--quick"])).checks["plugin-current"]).toMatchObject({ status: "warn" });
    configure(bench, { enabledPlugins: { [PLUGIN_ID]: false } });
    await bench.install();

    tamper(bench, "run-hook.sh", "exit 0");
    await bench.install();
    expect(await runtime.install(bench)).toEqual([]);
    await bench.headless(bench.delegating(1));
    expect(bench.decisions()).toMatchObject([{ decision: "block" }]);
  });
});

test("the proof finds a plugin that loads and holds nothing", async () => {
  const bench = await gatedClaude();
  tamper(bench, "hooks.json", '{ "hooks": {} }');
  expect(await diagnose(bench)).toMatchObject({
    verdict: "open",
    checks: { "plugin-current": { status: "warn" }, proof: { status: "fail" } },
  });
});

test("a profile that does not exist yet, at a path with a space and a quote, is installed and holds", async () => {
  const bench = await createBench(runtime, CURRENT);
  const env = { CLAUDE_CONFIG_DIR: join(scratch(), "Ann's work") };
  expect(await diagnose(bench, [], env)).toMatchObject({ verdict: "open" });
  expect(await gateDoctor(bench, ["install", "--yes"], env)).toMatchObject({ status: 0 });
  await bench.headless(bench.delegating(1), env);
  expect(bench.model.results().join()).toContain("nobody is there");
  expect(existsSync(join(bench.home, "gate"))).toBe(false);
});
