import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

const PLUGIN = "plugins/delegation-gate";
const CONFIG = "# my settings\r\nmodel:   opus   # costly\r\napprovals: {mode: off}\r\n";

async function run(verb, home) {
  const changes = await runtime[verb]({ name: "default", home });
  for (const change of changes) await change.apply();
  return changes.map(({ summary }) => summary);
}

test.each([
  [{}],
  [{ "config.yaml": "" }],
  [{ "config.yaml": CONFIG }],
  [{ "config.yaml": "plugins:\n  enabled: [a]\n  disabled:\n    - delegation-gate # for now\n" }],
])("install twice, then uninstall, leaves the profile as it was: %j", async (files) => {
  const home = scratch(files);
  const before = readTree(home);
  await run("install", home);
  expect(await run("install", home)).toEqual([]);
  await run("uninstall", home);
  expect(readTree(home)).toEqual(before);
});

test.each(["", "plugins:\n  enabled:\n"])(
  "uninstall without an install changes nothing: %j",
  async (text) => {
    expect(await run("uninstall", scratch({ "config.yaml": text }))).toEqual([]);
  },
);

test("uninstall keeps what the user changed since, and a config that is a link stays one", async () => {
  const home = scratch({ "dotfiles.yaml": CONFIG });
  symlinkSync("dotfiles.yaml", join(home, "config.yaml"));
  await run("install", home);
  appendFileSync(join(home, "config.yaml"), "theme: dark # new\r\n");
  await run("uninstall", home);
  expect(readFileSync(join(home, "dotfiles.yaml"), "utf8")).toBe(`${CONFIG}theme: dark # new\r\n`);
  expect(lstatSync(join(home, "config.yaml")).isSymbolicLink()).toBe(true);
});

test.each([
  ["model: [\n", /config\.yaml: .* at line 2/],
  [Buffer.from("# caf\xe9\n", "latin1"), /config\.yaml is not UTF-8/],
])("a config that does not parse is refused untouched: %#", async (text, message) => {
  const home = scratch({ "config.yaml": text });
  await expect(run("install", home)).rejects.toThrow(message);
  expect(readdirSync(home)).toEqual(["config.yaml"]);
});

test("the original plugin is backed up and put back, and its grant and mode carry over", async () => {
  const home = scratch({
    "config.yaml":
      "plugins: {enabled: [delegation-gate]}\ncommand_allowlist: ['plugin_rule:delegate_task:spawn-subagents']\n",
    ".env": "DELEGATION_GATE_MODE=block\n",
    [`${PLUGIN}/plugin.yaml`]: "name: delegation-gate\n",
    [`${PLUGIN}/__init__.py`]: "def register(ctx): ...\n",
    [`${PLUGIN}/docs/README.md`]: "The original\n",
  });
  const before = readTree(home);
  const original = readTree(join(home, PLUGIN));
  expect(await run("uninstall", home)).toEqual([]);

  expect((await run("install", home))[0]).toContain("replace the original delegation-gate plugin");
  expect(readTree(join(home, "gate/backup/delegation-gate"))).toEqual(original);
  expect(existsSync(join(home, PLUGIN, "docs"))).toBe(false);
  expect(runtime.always.stands({ home })).toBe(true);
  expect(readFileSync(join(home, ".env"), "utf8")).toBe("DELEGATION_GATE_MODE=block\n");

  await run("uninstall", home);
  expect(readTree(home)).toEqual(before);
});

// Installs for real, and is killed as it is about to put its second file in place.
const KILLED_INSTALL = `
  const fs = require("fs"), { rename } = fs, [adapter, home] = process.argv.slice(1);
  let renames = 0;
  fs.rename = (...args) => (++renames === 2 ? process.kill(process.pid, "SIGKILL") : rename(...args));
  import(adapter).then(async ({ runtime }) => {
    for (const change of await runtime.install({ name: "default", home })) await change.apply();
  });`;

test("an update killed at any point leaves the old gate or the new one, whole", async () => {
  const adapter = new URL("../dist/doctor.js", import.meta.url).href;
  const active = (home) => readFileSync(join(home, PLUGIN, "__init__.py"), "utf8").match(/release_\w+/)[0];
  const home = scratch();
  await run("install", home);
  const whole = readTree(join(home, PLUGIN, active(home)));
  renameSync(join(home, PLUGIN, active(home)), join(home, PLUGIN, "release_old"));
  writeFileSync(join(home, PLUGIN, "__init__.py"), "from .release_old import register\n");
  writeFileSync(join(home, PLUGIN, "plugin.yaml"), "name: delegation-gate\nversion: 0.0.1\n");

  // Each attempt gets one file further, so together they stop at every point.
  const seen = [];
  const attempt = () => spawnSync(process.execPath, ["-e", KILLED_INSTALL, adapter, home], { env: {} });
  while (attempt().signal === "SIGKILL") {
    seen.push(active(home));
    // A killed write leaves its temporary file, which nothing loads.
    expect(readTree(join(home, PLUGIN, active(home)), (name) => !name.includes(".tmp-"))).toEqual(whole);
  }
  expect(seen).toEqual([...Array(whole.size).fill("release_old"), active(home)]);
  expect(await run("install", home)).toEqual([]);
});

test("a plugin that Hermes cloned is enabled, and otherwise left for Hermes to update", async () => {
  const home = scratch({
    [`${PLUGIN}/.git/HEAD`]: "ref: refs/heads/main\n",
    [`${PLUGIN}/__init__.py`]: "from .release_old import register\n",
  });
  const before = readTree(join(home, PLUGIN));
  expect(await run("install", home)).toEqual(["enable the plugin"]);
  expect(readTree(join(home, PLUGIN))).toEqual(before);
});
