import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { readLayers } from "../dist/doctor/settings.js";
import { settingsChecks } from "../dist/doctor/settings-checks.js";
import { runtime } from "../dist/doctor.js";
import { PLUGIN_ID } from "../dist/facts.js";

function profile(files, env = {}) {
  const texts = Object.entries(files).map(([path, value]) => [
    path,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const root = scratch(Object.fromEntries(texts));
  const target = {
    name: "default",
    home: join(root, "home"),
    cwd: root,
    userHome: root,
    env,
    version: "2.1.358",
  };
  const checks = settingsChecks(target, readLayers(target, join(root, "etc")));
  return { target, faults: checks.filter(({ status }) => status !== "pass") };
}

test.each(["etc/managed-settings.json", "etc/managed-settings.d/10-hooks.json"])(
  "managed-only hooks in %s open the gate",
  (path) => {
    const { faults, target } = profile({ [path]: { allowManagedHooksOnly: true } });
    const fix = `have an administrator remove allowManagedHooksOnly from ${join(target.cwd, path)}`;
    expect(faults).toMatchObject([{ id: "managed-hooks", opens: true, fix }]);
  },
);

test.each([
  [
    "allowManagedHooksOnly outside managed settings",
    { "home/settings.json": { allowManagedHooksOnly: true } },
  ],
  [
    "a plugin that the administrator enables",
    { "etc/managed-settings.json": { allowManagedHooksOnly: true, enabledPlugins: { [PLUGIN_ID]: true } } },
  ],
  [
    "hooks that a local file turns back on",
    {
      ".claude/settings.json": { disableAllHooks: true },
      ".claude/settings.local.json": { disableAllHooks: false },
    },
  ],
  ["an env that hides no block", { ".claude/settings.json": { env: { DELEGATION_GATE_MODE: "approve" } } }],
])("%s is no fault", (_, files) => {
  expect(profile(files).faults).toEqual([]);
});

test("a project's blank mode hides the profile's block, as the hook would see it", async () => {
  const { faults, target } = profile({
    "home/settings.json": { env: { DELEGATION_GATE_MODE: "Block" } },
    ".claude/settings.json": '\ufeff{\r\n"env": {"DELEGATION_GATE_MODE": ""}}',
  });
  expect(faults).toMatchObject([{ id: "mode-shadow", opens: true }]);
  expect(await runtime.place(target)).toMatchObject({ mode: "" });
});

test("safe mode opens the gate, and a hook that could answer for the person is a warning", () => {
  const hooks = { PermissionRequest: [{ hooks: [] }] };
  expect(profile({ "home/settings.json": { hooks } }, { CLAUDE_CODE_SAFE_MODE: "1" }).faults).toMatchObject([
    { id: "hooks-enabled", fix: "unset CLAUDE_CODE_SAFE_MODE" },
    { id: "permission-hooks", status: "warn" },
  ]);
});

test.each(['{\n"env": {"KEY": "hush"},}', "{\n// hush\n}"])(
  "settings that do not parse are refused, unquoted and untouched",
  async (text) => {
    const { target } = profile({ "home/settings.json": text });
    const error = await runtime.install(target).catch((error) => error);
    expect(error.message).toContain("settings.json:2 is not valid JSON");
    expect(error.message).not.toContain("hush");
    expect(readFileSync(join(target.home, "settings.json"), "utf8")).toBe(text);
    expect((await runtime.inspect(target)).checks[0]).toMatchObject({ id: "settings-valid", opens: true });
  },
);

test("the proof's copy holds no credential and no other hook", async () => {
  const secrets = {
    env: { KEY: "hush" },
    apiKeyHelper: "hush",
    hooks: { Stop: ["hush"] },
    enabledPlugins: { "hush@x": true },
  };
  const { target } = profile({
    "home/settings.json": secrets,
    ".claude/settings.json": secrets,
    "home/.credentials.json": "hush",
  });
  const root = scratch();
  await runtime.rehearse(target, { userHome: root, cwd: join(root, "project"), env: {} }, "gated");
  const copy = [...readTree(root).values()].join();
  expect(copy).toContain("enabledPlugins");
  expect(copy).not.toContain("hush");
});
