import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import manifest from "../package.json" with { type: "json" };

const allow = (name, more = "") =>
  `[[rule]]\ntoolName = ${name}\ndecision = "allow"\npriority = 950\n${more}`;

async function installed(files = {}, version = "0.72.0") {
  const userHome = scratch(files);
  const target = {
    userHome,
    home: join(userHome, ".gemini"),
    cwd: join(userHome, "project"),
    env: {},
    version,
  };
  for (const change of await runtime.install(target)) await change.apply();
  return target;
}

async function openings(target) {
  return (await runtime.inspect(target)).checks.filter(({ opens }) => opens).map(({ id }) => id);
}

test.each([
  ["rule-precedence", { ".gemini/policies/a.toml": allow('"*"') }],
  [
    "rule-precedence",
    { ".gemini/policies/a.toml": `\ufeff${allow('["glob", "invoke_agent"]')}`.replaceAll("\n", "\r\n") },
  ],
  [
    "rule-precedence",
    {
      ".gemini/policies/a.toml": allow('"mine"'),
      "project/.gemini/agents/a.md": '---\r\nname: "mine"\r\n---',
    },
  ],
  [
    "rule-precedence",
    { ".gemini/settings.json": '{"policyPaths": ["~/a.toml"]}', "a.toml": allow('"cli_help"') },
  ],
  ["rule-precedence", { "project/.gemini/settings.json": '{"tools": {"allowed": ["invoke_agent"]}}' }],
  ["rule-precedence", { ".gemini/settings.json": '{"tools": {"core": ["glob", "invoke_agent"]}}' }],
  ["hooks-enabled", { ".gemini/settings.json": '{"hooksConfig": {"disabled": ["delegation-gate-count"]}}' }],
  [
    "extension-enabled",
    { ".gemini/extensions/extension-enablement.json": '{"delegation-gate": {"overrides": ["!/*"]}}' },
  ],
  ["extension-enabled", { ".gemini/settings.json": '{"security": {"allowedExtensions": ["acme"]}}' }],
  [
    "hooks-enabled",
    {
      ".gemini/settings.json": '{"hooksConfig": {"enabled": false}}',
      "project/.gemini/settings.json": '{"hooksConfig": {"enabled": true}}',
    },
  ],
])("%s is open with %j", async (id, files) => {
  expect(await openings(await installed(files))).toEqual([id]);
});

test("rules about other things, and the saved `always`, open nothing", async () => {
  const target = await installed({
    ".gemini/policies/a.toml": allow('"glob"') + allow('"*"', 'mcpName = "docs"\n'),
    ".gemini/policies/auto-saved.toml": allow('"invoke_agent"'),
  });
  expect(await openings(target)).toEqual([]);
});

test("a policy file that does not parse is named, since it might hide a rule", async () => {
  const { checks } = await runtime.inspect(
    await installed({ ".gemini/policies/a.toml": `${allow('"*"')}[oops` }),
  );
  expect(checks.at(-1)).toMatchObject({ status: "warn", message: expect.stringContaining("a.toml:5") });
});

test("an old release and a damaged policy are open, and install mends the policy", async () => {
  const target = await installed({}, "0.38.0");
  writeFileSync(join(target.home, "extensions/delegation-gate/policies/gate.toml"), "");
  expect(await openings(target)).toEqual(["version", "extension-installed"]);
  for (const change of await runtime.install(target)) await change.apply();
  expect(await openings(target)).toEqual(["version"]);
});

test.for([
  ["gate-doctor", "0.0.1", false, "warn", "gate-doctor install gemini-cli"],
  ["Gemini CLI", "0.0.1", true, "warn", "gemini extensions update delegation-gate"],
  [
    "Gemini CLI",
    manifest.version,
    true,
    "fail",
    "gemini extensions uninstall delegation-gate && gate-doctor",
  ],
  ["Gemini CLI", "99.0.0", true, "warn", "update gate-doctor"],
  ["Gemini CLI", "99.0.0", false, "pass", ""],
])(
  "an extension that %s installed at %s, with other rules: %s",
  async ([installer, version, changed, status, fix]) => {
    const target = await installed();
    const path = (name) => join(target.home, "extensions/delegation-gate", name);
    const json = readFileSync(path("gemini-extension.json"), "utf8");
    writeFileSync(path("gemini-extension.json"), json.replace(manifest.version, version));
    if (changed) writeFileSync(path("policies/gate.toml"), "");
    if (installer === "Gemini CLI") writeFileSync(path(".gemini-extension-install.json"), "{}");
    const check = (await runtime.inspect(target)).checks.find(({ id }) => id === "extension-installed");
    expect([check.status, (check.fix ?? "").slice(0, fix.length || undefined)]).toEqual([status, fix]);
    expect(await runtime.install(target)).toHaveLength(installer === "gate-doctor" ? 1 : 0);
  },
);

test("a disabled folder is matched as Gemini CLI writes it on Windows", async () => {
  const target = await installed({
    ".gemini/extensions/extension-enablement.json": '{"delegation-gate": {"overrides": ["!/C:/work/*"]}}',
  });
  expect(await openings({ ...target, cwd: "C:\\work\\app" })).toEqual(["extension-enabled"]);
  expect(await openings({ ...target, cwd: "C:\\workshop" })).toEqual([]);
});

test("revoke removes the saved rule, and keeps other rules and every comment", async () => {
  const [before, after] = [`# Mine\n${allow('"glob"')}\n`, `# About grep\n${allow('"grep"')}`];
  const target = await installed({
    ".gemini/policies/auto-saved.toml": before + allow('"invoke_agent"') + after,
  });
  expect(runtime.always.stands(target)).toBe(true);
  for (const change of runtime.always.revoke(target)) await change.apply();
  expect(readFileSync(join(target.home, "policies/auto-saved.toml"), "utf8")).toBe(before + after);
  expect(runtime.always.stands(target)).toBe(false);
});

const agent = (name, more = "") => `---\nname: ${name}\ndescription: Helps\n${more}---\nHelp.\n`;
const overrides = (agents) => JSON.stringify({ agents: { overrides: agents } });
const exposureOf = async (target) =>
  (await runtime.inspect(target)).checks.find(({ id }) => id === "exposure").message;

async function tuned(target) {
  for (const change of await runtime.tune(target)) await change.apply();
  expect(await runtime.tune(target)).toEqual([]);
  return readFileSync(join(target.home, "settings.json"), "utf8");
}

test("tune lowers the profile's looser agents and loosens none, and the exposure is the loosest's", async () => {
  const target = await installed({
    ".gemini/settings.json": overrides({
      cli_help: { modelConfig: { model: "lite" } },
      off: { enabled: false },
    }),
    ".gemini/agents/slow.md": `\ufeff${agent("slow", "timeout_mins: 60 # long\n")}`.replaceAll("\n", "\r\n"),
    ".gemini/agents/brief.md": agent("brief", "max_turns: 5\n"),
    ".gemini/agents/off.md": agent("off", "max_turns: 900\n"),
    ".gemini/agents/_draft.md": agent("draft"),
    ".gemini/agents/far.md": agent("far", "kind: remote\n"),
    ".gemini/agents/broken.md": agent("[broken"),
    ".gemini/agents/twin.md": agent("twin"),
    "project/.gemini/agents/twin.md": agent("twin", "max_turns: 3\n"),
    "project/.gemini/agents/theirs.md": agent("theirs", "max_turns: 25\n"),
    "project/.gemini/settings.json": overrides({ codebase_investigator: { runConfig: { maxTurns: 2 } } }),
  });
  expect(await exposureOf(target)).toBe(
    "one yes can start any number of subagents of 30 steps each, to a depth of 1, with a time-out of 3600 s, " +
      "at the default effort on lite for cli_help, or the agent's own model",
  );
  expect(JSON.parse(await tuned(target)).agents.overrides).toEqual({
    cli_help: { modelConfig: { model: "lite" } },
    off: { enabled: false },
    codebase_investigator: { runConfig: { maxTurns: 20 } },
    slow: { runConfig: { maxTurns: 20, maxTimeMinutes: 10 } },
  });
  expect(await exposureOf(target)).toContain("25 steps each, to a depth of 1, with a time-out of 600 s");
});

test("tune raises no limit that an administrator's files set or hide", async () => {
  const turns = (maxTurns) => ({ runConfig: { maxTurns } });
  const target = await installed({
    "defaults.json": overrides({ codebase_investigator: turns(5) }),
    ".gemini/settings.json": overrides({ generalist: turns(5) }),
    "system.json": overrides({ generalist: turns(90) }),
  });
  const env = {
    GEMINI_CLI_SYSTEM_DEFAULTS_PATH: join(target.userHome, "defaults.json"),
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(target.userHome, "system.json"),
  };
  expect(await runtime.tune({ ...target, env })).toEqual([]);
});

const LOWERED = '"agents": { "overrides": { "codebase_investigator": { "runConfig": { "maxTurns": 20 } } } }';

test("tune keeps a BOM, CRLF and comments, fills an empty file, and refuses a broken one", async () => {
  const settings = (text) => installed({ ".gemini/settings.json": text });
  expect(await tuned(await settings('\ufeff{\r\n  // Mine\r\n  "ui": {}\r\n}'))).toBe(
    `\ufeff{\r\n  ${LOWERED},\r\n  // Mine\r\n  "ui": {}\r\n}`,
  );
  for (const target of [await settings(""), await installed()])
    expect(JSON.parse(await tuned(target))).toEqual(JSON.parse(`{${LOWERED}}`));
  await expect(runtime.tune(await settings('{\n"ui":'))).rejects.toThrow("settings.json:2 is not valid JSON");
});
