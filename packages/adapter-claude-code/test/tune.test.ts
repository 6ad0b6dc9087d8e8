import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { readLayers } from "../dist/doctor/settings.js";
import { exposure, tune } from "../dist/doctor/tune.js";

const AT_ONCE = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS";
const FRUGAL = {
  [AT_ONCE]: "2",
  CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: "1",
  CLAUDE_CODE_SUBAGENT_EFFORT: "low",
  CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: "2",
};

function profile(files = {}, more = {}) {
  const cwd = scratch(files);
  return { home: join(cwd, "home"), cwd, env: {}, version: "2.1.358", ...more };
}

const said = (target) => exposure(target, readLayers(target, join(target.cwd, "etc"))).message;

async function tuned(target) {
  for (const change of await tune(target)) await change.apply();
  expect(await tune(target)).toEqual([]);
  return readFileSync(join(target.home, "settings.json"), "utf8");
}

test.each([
  ["2.1.358", "64 subagents of unlimited steps each, to a depth of 3"],
  ["2.1.240", "20 subagents of unlimited steps each, to a depth of 3"],
  ["2.1.84", "any number of subagents of unlimited steps each, to a depth of 1"],
])("by default one yes on %s starts %s", (version, words) => {
  expect(said(profile({}, { version }))).toContain(words);
});

test.each([undefined, "", "\ufeff", "{}", '{ "env": {} }\n'])(
  "settings saved as %j are tuned",
  async (text) => {
    const target = profile(text === undefined ? {} : { "home/settings.json": text });
    expect(JSON.parse((await tuned(target)).trim())).toEqual({ env: FRUGAL });
  },
);

test("a BOM, CRLF and the layout stay, and the backup is the file as it was", async () => {
  const saved = `\ufeff{\r\n\t"model":   "opus",\r\n\t"env": {\r\n\t\t"${AT_ONCE}": 8\r\n\t}\r\n}`;
  const target = profile({ "home/settings.json": saved }, { version: "2.1.217" });
  expect(await tuned(target)).toBe(saved.replace(": 8", ': "2"'));
  expect(readFileSync(join(target.home, "gate/backup/before-tune.settings.json"), "utf8")).toBe(saved);
});

test("a tighter value stays, in the shell or under a project's looser one", async () => {
  const project = { ".claude/settings.json": JSON.stringify({ env: { [AT_ONCE]: "9" } }) };
  const target = profile(project, { env: { [AT_ONCE]: "1" } });
  expect(await tuned(target)).not.toContain(AT_ONCE);
  expect(said(target)).toContain("9 subagents");
});

test("an effort that also binds the parent is shown, and left alone", async () => {
  const target = profile(
    {},
    { env: { CLAUDE_CODE_EFFORT_LEVEL: "max", CLAUDE_CODE_SUBAGENT_MODEL: "haiku" } },
  );
  expect(JSON.parse(await tuned(target))).toEqual({ env: FRUGAL });
  expect(said(target)).toContain("at max effort on haiku");
});

test("a release with no such settings gets none, and comments are refused as Claude Code would", async () => {
  expect(await tune(profile({}, { version: "2.1.84" }))).toEqual([]);
  await expect(tune(profile({ "home/settings.json": "{\n// Mine\n}" }))).rejects.toThrow("settings.json:2");
});

test("a limit of 0 is not raised", async () => {
  const target = profile({ "home/settings.json": JSON.stringify({ env: { [AT_ONCE]: "0" } }) });
  expect(JSON.parse(await tuned(target))).toEqual({ env: { ...FRUGAL, [AT_ONCE]: "0" } });
});
