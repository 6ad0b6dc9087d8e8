import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../test/support.js";
import { BUILT_PLUGIN, builtVersion } from "../dist/doctor/plugin-files.js";
import { cacheFolder } from "../dist/doctor/profile.js";
import { currentCheck, needsPin, updateCommand } from "../dist/doctor/updates.js";
import { runtime } from "../dist/doctor.js";
import { codexHome } from "../dist/host/home.js";

test.for([
  ["broken", 'token = "sk-secret"\n[features\n', /config\.toml:2: /],
  ["UTF-16", Buffer.from("\ufeffa = 1\n", "utf16le"), /config\.toml is not UTF-8/],
])("a %s config is refused untouched, and is not quoted", async ([, config, cause]) => {
  const home = scratch({ "config.toml": config });
  for (const plan of [runtime.install, runtime.uninstall]) {
    const error = await plan({ home }).catch((error) => error);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toContain("sk-secret");
  }
  expect(readTree(home)).toEqual(new Map([["config.toml", Buffer.from(config)]]));
});

test("the profile is CODEX_HOME, or else .codex", () => {
  const homeWith = (env) => runtime.profiles({ env, cwd: "/project", userHome: "/user" })[0].home;
  expect([{}, { CODEX_HOME: "" }, { CODEX_HOME: "here" }].map(homeWith)).toEqual([
    join("/user", ".codex"),
    join("/user", ".codex"),
    join("/project", "here"),
  ]);
});

const RELEASE = "https://example.com/gate-codex.git";

test.for([
  ["gate-doctor", "/old/home/gate-marketplace", "0.0.1", "warn", "gate-doctor install codex"],
  [
    "gate-doctor on Windows",
    "\\\\?\\C:\\me\\gate-marketplace",
    "99.0.0",
    "warn",
    "gate-doctor install codex",
  ],
  [
    "Codex",
    RELEASE,
    "0.0.1",
    "warn",
    "codex plugin marketplace upgrade delegation-gate && gate-doctor install codex",
  ],
  ["Codex", RELEASE, builtVersion(), "pass", undefined],
  ["Codex", RELEASE, "99.0.0", "pass", undefined],
])("a copy that %s took from %s, and that differs only in being %s", ([, source, version, status, fix]) => {
  const home = scratch();
  const copy = join(cacheFolder(home), version);
  cpSync(BUILT_PLUGIN, copy, { recursive: true });
  const manifest = join(copy, ".codex-plugin/plugin.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace(builtVersion(), version));
  const config = { marketplaces: { "delegation-gate": { source } } };
  const check = currentCheck({ name: "default", home, version: "0.177.4" }, config);
  expect([check.status, check.fix]).toEqual([status, fix]);
});

test.for([
  ["0.172.0", undefined, true, "upgrade"],
  ["0.172.0", "main", true, "upgrade"],
  ["0.172.0", "v0.1.0", false, "remove"],
  ["0.177.4", undefined, false, "upgrade"],
])("on Codex %s a git marketplace at %s needs a pin: %s", ([version, ref, expected, action]) => {
  const target = { name: "default", home: scratch(), version };
  cpSync(BUILT_PLUGIN, join(cacheFolder(target.home), "0.1.0"), { recursive: true });
  const config = { marketplaces: { "delegation-gate": { source_type: "git", source: RELEASE, ref } } };
  expect(needsPin(target, config)).toBe(expected);
  expect(updateCommand(target, config)).toContain(`codex plugin marketplace ${action} delegation-gate`);
});

test("a hook finds the same home, also where CODEX_HOME is relative to another folder", () => {
  onTestFinished(vi.unstubAllEnvs);
  const home = scratch();
  const homeWith = (CODEX_HOME) => {
    const env = { CODEX_HOME, HOME: home, USERPROFILE: home, PLUGIN_ROOT: join(cacheFolder(home), "1.0.0") };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    return codexHome();
  };
  expect(["", join(home, "other"), "here"].map(homeWith)).toEqual([
    join(home, ".codex"),
    join(home, "other"),
    home,
  ]);
});
