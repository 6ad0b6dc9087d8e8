import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import manifest from "../package.json" with { type: "json" };
import { releaseOf1 } from "../src/doctor/release.js";

const ENTRY = "./plugins/delegation-gate/tui.js";

function profile(files = {}, version = "1.19.5", env = {}) {
  const userHome = scratch(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [join("opencode", name), text])),
  );
  const home = join(userHome, "opencode");
  mkdirSync(home, { recursive: true });
  const machine = { userHome, cwd: scratch(), env: { XDG_CONFIG_HOME: userHome, ...env } };
  const target = { name: "default", home, ...machine, executable: "", version };
  const carryOut = async (plan) => {
    for (const change of await plan(target)) await change.apply();
  };
  return {
    ...target,
    install: () => carryOut(runtime.install),
    uninstall: () => carryOut(runtime.uninstall),
    tune: () => carryOut(runtime.tune),
    read: (name) => readFileSync(join(home, name), "utf8"),
    write: (name, text) => writeFileSync(join(home, name), text),
    faults: async () => (await runtime.inspect(target)).checks.filter(({ status }) => status !== "pass"),
  };
}

const SAVED = {
  "an empty object": "{}",
  "only a comment": "// mine",
  "no list": '{\n  // mine\n  "theme": "nord"\n}\n',
  "an empty list": '{ "plugin": [] }',
  "a list with comments": '{\n  "plugin": [ // mine\n    "a", // first\n    ["b", {}],\n  ],\n}\n',
  "CRLF and a BOM": '\ufeff{\r\n\t"plugin": [\r\n\t\t"a"\r\n\t]\r\n}\r\n',
  "a repeated key": '{ "plugin": ["a"], "plugin": ["b"] }',
};

describe.each(Object.entries(SAVED))("a tui.json with %s", (_, text) => {
  test("gains the dialog, and is restored to the byte", async () => {
    const user = profile({ "tui.json": text });
    await user.install();
    const { plugin = [], ...rest } = parse(text) ?? {};
    expect(parse(user.read("tui.json"))).toEqual({ ...rest, plugin: [ENTRY, ...plugin] });
    expect(await user.faults()).toEqual([]);
    expect(await runtime.install(user)).toEqual([]);
    await user.uninstall();
    expect(user.read("tui.json")).toBe(text);
  });

  test("keeps a later edit through uninstall", async () => {
    const user = profile({ "tui.json": text });
    await user.install();
    user.write("tui.json", `${user.read("tui.json")}// later`);
    await user.uninstall();
    const emptied = text === "// mine" ? `${text}\n{  }\n` : text;
    expect(user.read("tui.json")).toBe(`${emptied}// later`);
  });
});

test("a tui.json that was empty is still there after uninstall", async () => {
  const user = profile({ "tui.json": "" });
  await user.install();
  await user.uninstall();
  expect(user.read("tui.json")).toBe("");
});

test("uninstall takes the entry from the end of a list, and from the copy that OpenCode 2 made", async () => {
  const user = profile({
    "tui.jsonc": `{ "plugin": ["a", // mine\n "${ENTRY}"] }`,
    "cli.json": `{"plugins":["${ENTRY}","b"]}`,
  });
  await user.uninstall();
  expect(user.read("tui.jsonc")).toBe('{ "plugin": ["a" // mine\n ] }');
  expect(user.read("cli.json")).toBe('{"plugins":["b"]}');
});

test("uninstall leaves other plugins, and removes a tui.json that install made", async () => {
  const user = profile({ "plugins/mine.js": "" });
  await user.install();
  await user.uninstall();
  expect(readdirSync(join(user.home, "plugins"))).toEqual(["mine.js"]);
  expect(existsSync(join(user.home, "tui.json"))).toBe(false);
});

test("OpenCode 2 needs no edit", async () => {
  const user = profile({}, "2.2.5");
  await user.install();
  expect(readdirSync(user.home)).toEqual(["plugins"]);
  expect(await user.faults()).toEqual([]);
});

test.each([
  ['{\n"plugin": [}', "tui.json:2"],
  ["[]", "tui.json does not hold an object"],
  ["null", "tui.json does not hold an object"],
  ['{ "plugin": "a" }', 'tui.json: "plugin" is not a list'],
])("%j is refused untouched", async (text, cause) => {
  const user = profile({ "tui.json": text });
  await expect(user.install()).rejects.toThrow(cause);
  expect(readdirSync(user.home)).toEqual(["tui.json"]);
  expect(user.read("tui.json")).toBe(text);
});

test("a plugin that differs only in its version is reported, and install updates it", async () => {
  const user = profile();
  await user.install();
  const server = "plugins/delegation-gate.js";
  user.write(
    server,
    user.read(server).replace(`delegation-gate ${manifest.version}`, "delegation-gate 0.0.1"),
  );
  expect(await user.faults()).toMatchObject([{ id: "plugin-current", status: "warn" }]);
  await user.install();
  expect(await user.faults()).toEqual([]);
});

test.each([
  ["1.19.5", { "tui.json": '{"plugin_enabled":{"delegation-gate":false}}' }, {}, "dialog-enabled"],
  [
    "1.19.5",
    { "../.local/state/opencode/kv.json": '{"plugin_enabled":{"delegation-gate":false}}' },
    {},
    "dialog-enabled",
  ],
  ["1.19.5", {}, { OPENCODE_PURE: "TRUE" }, "plugin-enabled"],
  ["1.19.5", { "opencode.json": "{" }, {}, "config"],
  ["2.2.5", { "cli.json": '{"plugins":["-delegation-gate"]}' }, {}, "dialog-enabled"],
  ["2.2.5", { "opencode.jsonc": '{"plugins":["-*"]} // all' }, {}, "plugin-enabled"],
  ["2.2.5", { "opencode.json": '{"plugins":["-*","delegation-gate"]}' }, {}, undefined],
  ["2.2.5", {}, { OPENCODE_CONFIG_CONTENT: '{"plugin":["-delegation-gate"]}' }, "plugin-enabled"],
  ["2.2.5", {}, { DELEGATION_GATE_MODE: "block" }, "mode-variable"],
])("on %s, %j with %j is reported as %s", async (version, files, env, id) => {
  const user = profile(files, version, env);
  await user.install();
  expect((await user.faults()).map((check) => check.id)).toEqual(id ? [id] : []);
});

test("a project that switches the plugin off is open", async () => {
  const user = profile({}, "2.2.5");
  await user.install();
  writeFileSync(join(user.cwd, "opencode.json"), '{"plugins":["-delegation-gate"]}');
  expect(await user.faults()).toMatchObject([{ opens: true, fix: expect.stringContaining(user.cwd) }]);
});

const exposure = async (user) =>
  (await runtime.inspect(user)).checks.find(({ id }) => id === "exposure").message;
const LIMITED = { steps: 20 };

describe.each(["1.19.5", "2.2.5"])("tune on %s", (version) => {
  test.each(Object.entries({ ...SAVED, nothing: "" }))("keeps a config with %s", async (_, text) => {
    const user = profile({ "opencode.jsonc": text }, version);
    expect(await exposure(user)).toBe(
      "one yes can start any number of subagents of unlimited steps each, to a depth of 1, with no time-out, at the parent's effort on the parent's model",
    );
    await user.tune();
    const after = user.read("opencode.jsonc");
    expect(parse(after)).toEqual({ ...parse(text), agent: { general: LIMITED, explore: LIMITED } });
    for (const line of text.split("\n").filter((part) => part.includes("//"))) expect(after).toContain(line);
    expect(user.read("gate/backup/before-tune.opencode.jsonc")).toBe(text);
    expect(await exposure(user)).toContain("of 20 steps each");
    expect(await runtime.tune(user)).toEqual([]);
  });

  test("lowers a value where it stands, and leaves stricter ones and the parent's agents", async () => {
    const agent = {
      general: { maxSteps: 5 },
      build: {},
      both: { model: "a/b" },
      off: { mode: "subagent", disable: true },
    };
    const before = { agent, agents: { explore: { steps: 99 } }, experimental: { subagent_depth: 3 } };
    const user = profile({ "opencode.json": JSON.stringify(before), "opencode.jsonc": "{}" }, version);
    writeFileSync(join(user.cwd, "opencode.json"), '{"agent":{"theirs":{"mode":"subagent"}}}');
    expect(await exposure(user)).toMatch(/depth of 3.*on the parent's model or a\/b$/);
    await user.tune();
    expect(parse(user.read("opencode.json"))).toEqual({
      agent,
      agents: { explore: LIMITED },
      experimental: { subagent_depth: 1 },
    });
    expect(user.read("opencode.jsonc")).toBe("{}");
  });

  test.each([
    ['{"agent":{"general":{"steps":"7"}}}', '"steps" of the agent general is not a number'],
    ['{"experimental":{"subagent_depth":"0"}}', "opencode.json is not a number"],
  ])("refuses %s, which it might loosen", async (text, cause) => {
    const user = profile({ "opencode.json": text }, version);
    await expect(user.tune()).rejects.toThrow(cause);
    expect(await exposure(user)).toContain(cause);
  });

  test("counts Markdown agents, and leaves them to their files", async () => {
    const file = (settings) => `\ufeff---\r\ndescription: Use when: stuck\r\n${settings}\r\n---\r\nsteps: 1`;
    const files = {
      "agents/team/deep.md": file("steps: 70 # enough"),
      "agent/general.md": file("mode: primary"),
    };
    const user = profile(files, version);
    await user.tune();
    expect(parse(user.read("opencode.json"))).toEqual({ agent: { explore: LIMITED } });
    expect(await exposure(user)).toContain("of 70 steps each");
  });
});

test("on 1.x, tuning a named folder does not loosen the usual one beneath it", async () => {
  const usual = '{"agent":{"general":{"steps":3}},"subagent_depth":2}';
  const XDG_CONFIG_HOME = scratch({ "opencode/opencode.json": usual });
  const user = profile({}, "1.19.5", { XDG_CONFIG_HOME });
  await user.tune();
  expect(parse(user.read("opencode.json"))).toEqual({ agent: { explore: LIMITED }, subagent_depth: 1 });
});

test("guidance does not go in a new file that would hide Claude Code's from OpenCode 1", () => {
  const claude = { "../.claude/CLAUDE.md": "Be brief." };
  expect(() => runtime.instructions(profile(claude))).toThrow(/would hide .*CLAUDE\.md/);
  for (const user of [
    profile(),
    profile({ ...claude, "AGENTS.md": "" }),
    profile(claude, "2.2.5"),
    profile(claude, "1.19.5", { OPENCODE_DISABLE_CLAUDE_CODE: "1" }),
  ])
    expect(runtime.instructions(user)).toBe(join(user.home, "AGENTS.md"));
});

const SPEC = "delegation-gate@git+https://example.invalid/gate-opencode.git#v1.0.0";

test.each(["1.19.5", "2.2.5"])(
  "on %s, a release that is listed but was never fetched is no gate",
  async (version) => {
    const user = profile({ "opencode.json": JSON.stringify({ plugin: [SPEC] }) }, version);
    expect(await user.faults()).toMatchObject([{ id: "plugin-installed", opens: true }]);
    await user.install();
    expect(await user.faults()).toEqual([]);
  },
);

test("a release with options, whose dialog is not listed, is found and told so", async () => {
  const user = profile({
    "opencode.jsonc": JSON.stringify({ plugin: ["other", [SPEC, {}]] }),
    [`../.cache/opencode/packages/${SPEC}/node_modules/delegation-gate/server.js`]: "",
  });
  expect(await user.faults()).toMatchObject([
    { id: "plugin-current", fix: expect.stringContaining("gate-opencode.git#vVERSION") },
    { id: "dialog-enabled", fix: expect.stringContaining(SPEC) },
  ]);
  await expect(user.uninstall()).rejects.toThrow(`take ${SPEC} out of`);
});

test("on Windows, OpenCode 1's cache spells a release without colons", () => {
  expect(releaseOf1(SPEC, "win32").entry).toBe(join("packages", SPEC.replace(":", "_")));
});
