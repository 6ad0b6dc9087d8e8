// Installing and checking, which need no OpenClaw.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_PLUGIN } from "../dist/assets.js";
import { parseJson5 } from "../dist/doctor/json5.js";
import { runtime } from "../dist/doctor.js";

function profile(config, files = {}, version = "2026.9.6") {
  const home = scratch({ ...(config !== undefined && { "openclaw.json": config }), ...files });
  const target = { name: "work", home, userHome: home, cwd: home, env: {}, executable: "openclaw", version };
  return {
    target,
    folder: join(home, "extensions/delegation-gate"),
    read: (name = "openclaw.json") => readFileSync(join(home, name), "utf8"),
    async run(plan) {
      for (const change of await runtime[plan](target)) await change.apply();
      expect(await runtime[plan](target)).toEqual([]);
    },
    async faults() {
      const { checks } = await runtime.inspect(target, target);
      return checks
        .filter(({ status }) => status !== "pass")
        .map(({ id, status, opens }) => `${id} ${opens ? "opens" : status}`);
    },
  };
}

const ENTRY = '"delegation-gate": { "hooks": { "allowConversationAccess": true }, "enabled": true }';
const ENTRIES = `"entries": { ${ENTRY} }`;

test.each([
  ["// Note\n{ gateway: {}, }", `// Note\n{ "plugins": { ${ENTRIES} }, gateway: {}, }`],
  ["{plugins:{allow:[],entries:{/* None */}}}", `{plugins:{allow:[],entries:{${ENTRY}/* None */}}}`],
  ["{plugins:{}}", `{plugins:{${ENTRIES}}}`],
  ["{plugins:{allow:['a' /* é 😀 */]}}", `{plugins:{${ENTRIES}, allow:["delegation-gate", 'a' /* é 😀 */]}}`],
  [
    '\ufeff{"plugins": {\r\n "allow": [ // Mine\r\n\t"a",\r\n]}}\r\n',
    `\ufeff{"plugins": {\r\n ${ENTRIES},\r\n "allow": [ // Mine\r\n\t"delegation-gate",\r\n\t"a",\r\n]}}\r\n`,
  ],
])("install and uninstall keep every byte of %j", async (before, after) => {
  const { run, read, faults, target } = profile(before);
  await run("install");
  expect(read()).toBe(after);
  expect(await faults()).toEqual([]);
  await run("uninstall");
  expect([...readTree(target.home)]).toEqual([["openclaw.json", Buffer.from(before)]]);
});

test("uninstall keeps what the user changed after the install", async () => {
  const { run, read, target } = profile("{ plugins: { allow: ['a'] } }");
  await run("install");
  writeFileSync(
    join(target.home, "openclaw.json"),
    `${read().replace('"entries": {', "$& /* Mine */")} // Later`,
  );
  await run("uninstall");
  expect(read()).toBe(`{ plugins: { "entries": { /* Mine */  }, allow: ['a'] } } // Later`);
});

test("a config that install had to create goes with the uninstall", async () => {
  const { run, faults, target } = profile();
  expect(await faults()).toEqual(["plugin-installed opens", "tokens warn"]);
  await run("install");
  expect(await faults()).toEqual([]);
  await run("uninstall");
  expect(existsSync(join(target.home, "openclaw.json"))).toBe(false);
});

test.each([
  ["{deny:['a', /* x */ ' Delegation-Gate']}", `{${ENTRIES}, deny:['a' /* x */ ]}`],
  ["{deny:['delegation-gate' /* x */, // y\n'a']}", `{${ENTRIES}, deny:[ /* x */// y\n'a']}`],
  [
    "{entries:{'delegation-gate':{enabled:false /* x */}}}",
    `{entries:{'delegation-gate':{"hooks": { "allowConversationAccess": true }, enabled:true /* x */}}}`,
  ],
  ["{allow:['a']}", `{${ENTRIES}, allow:["delegation-gate", 'a']}`],
  ["{}", `{${ENTRIES}}`],
])("an included %s opens the profile, and install mends it", async (before, after) => {
  const { run, read, faults, target } = profile("{plugins:{$include:'./p.json5'}}", { "p.json5": "{}" });
  await run("install");
  writeFileSync(join(target.home, "p.json5"), before);
  expect(await faults()).toEqual(["plugin-enabled opens", "tokens warn"]);
  await run("install");
  expect(read("p.json5")).toBe(after);
  expect(await faults()).toEqual([]);
});

test("neither install nor uninstall turns other plugins on", async () => {
  const config = "{plugins:{enabled:false,allow:['delegation-gate']}}";
  const { run, read, faults } = profile(config);
  await run("install");
  expect(await faults()).toEqual(["plugin-enabled opens"]);
  await run("uninstall");
  expect(read()).toBe(config);
});

test.each([
  ["{\n token: sk-secret }", /openclaw\.json:2:\d+ is not valid JSON5$/],
  ["", /openclaw\.json:1:\d+ is not valid JSON5$/],
  ["[]", /does not hold an object/],
  ["[".repeat(100_000), /nested too deeply/],
  ["{$include:'./openclaw.json'}", /includes itself/],
  ["{$include:'./gone.json'}", /gone\.json, which does not exist/],
])("faulty config %# is refused untouched", async (config, cause) => {
  const { target, faults } = profile(config);
  await expect(runtime.install(target)).rejects.toThrow(cause);
  expect(await faults()).toEqual(["config fail"]);
  expect([...readTree(target.home)]).toEqual([["openclaw.json", Buffer.from(config)]]);
});

test("a config with no room for the entry is refused, naming the key", async () => {
  await expect(runtime.install(profile("{plugins:[]}").target)).rejects.toThrow(
    'json: "plugins" does not hold an object',
  );
});

test.each([
  [
    "code that is cut short",
    (path) => writeFileSync(path("index.cjs"), "module.exports = {"),
    "plugin-loaded",
  ],
  ["no code", (path) => rmSync(path("index.cjs")), "plugin-loaded"],
  [
    "no activation",
    (path) => writeFileSync(path("openclaw.plugin.json"), '{"id":"delegation-gate"}'),
    "plugin-loaded",
  ],
  ["no package.json", (path) => rmSync(path("package.json")), "plugin-loaded"],
  ["a folder that anyone can write", (path) => chmodSync(path("."), 0o777), "plugin-ownership"],
])("a plugin with %s is open until it is installed again", async (_name, damage, id) => {
  const { run, faults, folder } = profile("{}");
  await run("install");
  damage((name) => join(folder, name));
  expect(await faults()).toContain(`${id} opens`);
  await run("install");
  expect(await faults()).toEqual([]);
});

test.each([
  ["{}", "2026.1.30", ["block-honoured opens", "approve-honoured warn"]],
  ["{plugins:{entries:{'delegation-gate':{config:{mode:'block'}}}}}", "2026.9.6", ["plugin-settings warn"]],
  [
    "{plugins:{entries:{'delegation-gate':{hooks:{allowConversationAccess:false}}}}}",
    "2026.9.6",
    ["tokens warn"],
  ],
  ["{agents:{defaults:{model:'claude-cli/opus'}}}", "2026.9.6", ["harness warn"]],
  ["{models:{providers:{a:{agentRuntime:{id:'codex'}}}}}", "2026.9.6", ["harness warn"]],
])("%s on %s gives %j", async (config, version, expected) => {
  const { run, faults } = profile(config, {}, version);
  await run("install");
  expect(await faults()).toEqual(expected);
});

test.each([
  [["group:sessions", "Cron"], true],
  [["sessions_*", "automations"], true],
  [["sessions_spawn"], false],
])("with %j denied, off is %s", async (deny, off) => {
  const { target } = profile(JSON.stringify({ tools: { deny } }));
  expect((await runtime.inspect(target, target)).off !== undefined).toBe(off);
});

test("the proof's copy holds the plugin and nothing private", async () => {
  const config =
    "{env:{KEY:'private'},channels:{private:{}},plugins:{allow:['private'],entries:{private:{}}}}";
  const { run, target } = profile(config, { ".env": "KEY=private", "extensions/private/index.js": "" });
  await run("install");
  const stage = { userHome: scratch(), cwd: "/project", env: {}, modelUrl: "http://127.0.0.1:9" };
  const copy = readTree((await runtime.rehearse(target, stage, "gated")).home);
  expect([...copy.keys()].filter((name) => !name.includes("delegation-gate"))).toEqual(["openclaw.json"]);
  expect(JSON.parse(copy.get("openclaw.json")).plugins.allow).toEqual(["delegation-gate"]);
  expect(String(copy.get("openclaw.json"))).not.toMatch(/\bprivate\b(?!\/)/);
});

test("a release that does not know the setting for token counts is not given it", async () => {
  const { run, read } = profile("{}", {}, "2026.4.23");
  await run("install");
  expect(read()).toBe('{"plugins": { "entries": { "delegation-gate": { "enabled": true } } }}');
});

const FRUGAL = { maxConcurrent: 2, maxChildrenPerAgent: 2, maxSpawnDepth: 1, runTimeoutSeconds: 600 };
const exposure = async ({ target }) =>
  (await runtime.inspect(target, target)).checks.find(({ id }) => id === "exposure").message;

test.each([
  [undefined, { ...FRUGAL, thinking: "low" }],
  ["\ufeff// Mine\r\n{\r\n  agents: {}, // Also mine\r\n}\r\n", { ...FRUGAL, thinking: "low" }],
  ["{agents:{defaults:{subagents:{thinking:'High',runTimeoutSeconds:0}}}}", { ...FRUGAL, thinking: "low" }],
  [
    "{agents:{defaults:{subagents:{maxConcurrent:1,runTimeoutSeconds:9,thinking:'off',model:'m'}}}}",
    { ...FRUGAL, maxConcurrent: 1, runTimeoutSeconds: 9, thinking: "off", model: "m" },
  ],
  ["{agents:{entries:{a:{thinkingDefault:'off'}}}}", FRUGAL],
  ["{agents:{defaults:{models:{m:{params:{thinking:'minimal'}}}}}}", FRUGAL],
])("tune lowers %j, loosens nothing, and outlasts uninstall", async (config, subagents) => {
  const { run, read } = profile(config);
  for (const plan of ["install", "tune", "uninstall"]) await run(plan);
  expect(parseJson5(read()).agents.defaults.subagents).toEqual(subagents);
  expect(parseJson5(read()).plugins).toBeUndefined();
  for (const comment of config?.match(/\ufeff|\/\/.*\r\n/g) ?? []) expect(read()).toContain(comment);
});

test("tune edits the file that holds the limits, and the exposure follows", async () => {
  const main = "{agents:{$include:'./agents.json5'}}";
  const agents =
    "{defaults:{subagents:{maxSpawnDepth:3}},entries:{a:{},b:{subagents:{model:{primary:'m'}}}}}";
  const user = profile(main, { "agents.json5": agents });
  expect(await exposure(user)).toBe(
    "one yes can start 8 subagents of unlimited steps each, to a depth of 3, with no time-out, at the parent's effort on the parent's model or m",
  );
  await user.run("tune");
  expect(await exposure(user)).toMatch(/2 subagents.*depth of 1, with a time-out of 600 s, at low effort/);
  expect([user.read(), user.read("gate/backup/before-tune.agents.json5")]).toEqual([main, agents]);
});

test.each(["'30'", "NaN"])("a limit of %s is named, and not overwritten", async (value) => {
  const user = profile(`{agents:{defaults:{subagents:{runTimeoutSeconds:${value}}}}}`);
  await expect(user.run("tune")).rejects.toThrow(/runTimeoutSeconds in .* is not a number/);
  expect(await exposure(user)).toContain("is not a number");
});

test("the default depth is the release's own, and a release whose keys are not known is not tuned", async () => {
  expect(await exposure(profile("{}"))).toContain("depth of 5");
  expect(await exposure(profile("{}", {}, "2026.3.24"))).toContain("depth of 1");
  await expect(profile("{}", {}, "2026.2.1").run("tune")).rejects.toThrow("2026.3.24 and later");
});

test.each([
  [{}, "workspace"],
  [{ defaults: { workspace: "~/shared" }, entries: { a: {} } }, "shared"],
  [{ list: [{ id: "a" }, { id: "b", default: true, workspace: "~/b" }] }, "b"],
  [{ ownership: "explicit", entries: { a: {}, main: {} } }, "workspace-main"],
  [{ ownership: "explicit", defaults: { workspace: "~/all" }, entries: { a: {}, b: {} } }, join("all", "a")],
])("the instructions of %j are in %s, once OpenClaw has written them", (agents, folder) => {
  const [config, file] = [JSON.stringify({ agents }), join(folder, "AGENTS.md")];
  expect(() => runtime.instructions(profile(config).target)).toThrow(`${file} does not exist yet`);
  const { target } = profile(config, { [file]: "" });
  expect(runtime.instructions(target)).toBe(join(target.home, file));
});

test("a plugin that differs only in its version is reported, and install updates it", async () => {
  const { run, read, faults, folder } = profile("{}");
  await run("install");
  const manifest = JSON.parse(read("extensions/delegation-gate/package.json"));
  writeFileSync(
    join(folder, "package.json"),
    `${JSON.stringify({ ...manifest, version: "0.0.1" }, null, 2)}\n`,
  );
  expect(await faults()).toEqual(["plugin-current warn"]);
  await run("install");
  expect(await faults()).toEqual([]);
});

test("OpenClaw's own checkout is what is checked and proved, but not one that it left behind", async () => {
  const checkOut = (config) => {
    const user = profile(config, { "git/git-0/repo/openclaw.plugin.json": '{"id":"other"}' });
    cpSync(BUILT_PLUGIN, join(user.target.home, "git/git-1/repo"), { recursive: true });
    return user;
  };
  const { run, faults, target, folder } = checkOut("{plugins:{entries:{'delegation-gate':{enabled:true}}}}");
  expect(await faults()).toEqual(["tokens warn"]);
  await run("install");
  expect([await faults(), existsSync(folder)]).toEqual([[], false]);
  await expect(run("uninstall")).rejects.toThrow("openclaw --profile work plugins uninstall delegation-gate");
  const { home } = await runtime.rehearse(target, { userHome: scratch(), cwd: "/project", env: {} }, "gated");
  expect(readTree(join(home, "extensions/delegation-gate"))).toEqual(readTree(BUILT_PLUGIN));

  expect(await checkOut("{}").faults()).toContain("plugin-installed opens");
});

test("profiles are found as OpenClaw finds them", () => {
  const userHome = scratch({
    ".openclaw/openclaw.json": "{}",
    ".openclaw-work/openclaw.json": "{}",
    ".openclaw-x/a": "",
  });
  const names = (env) => runtime.profiles({ env, userHome, cwd: userHome }).map(({ name }) => name);
  expect(names({})).toEqual(["default", "work"]);
  expect(names({ OPENCLAW_PROFILE: " work " })).toEqual(["work", "default"]);
  expect(names({ OPENCLAW_STATE_DIR: "~/state" })).toEqual([join(userHome, "state"), "default", "work"]);
  expect(names({ OPENCLAW_CONFIG_PATH: "etc/claw.json" })[0]).toBe(join(userHome, "etc"));
  expect(names({ OPENCLAW_HOME: "~/elsewhere" })).toEqual(["default"]);
  expect(() => names({ OPENCLAW_PROFILE: "../x" })).toThrow("OPENCLAW_PROFILE");
});
