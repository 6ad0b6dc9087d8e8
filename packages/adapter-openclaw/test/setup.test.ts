// Installing and checking, which need no OpenClaw.
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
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

const ENTRY = '"delegation-gate": { "enabled": true }';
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
  expect(await faults()).toEqual(["plugin-installed opens"]);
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
    "{entries:{'delegation-gate':{enabled:true /* x */}}}",
  ],
  ["{allow:['a']}", `{${ENTRIES}, allow:["delegation-gate", 'a']}`],
  ["{}", `{${ENTRIES}}`],
])("an included %s opens the profile, and install mends it", async (before, after) => {
  const { run, read, faults, target } = profile("{plugins:{$include:'./p.json5'}}", { "p.json5": "{}" });
  await run("install");
  writeFileSync(join(target.home, "p.json5"), before);
  expect(await faults()).toEqual(["plugin-enabled opens"]);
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
