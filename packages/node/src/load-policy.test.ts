import { join } from "node:path";
import { DEFAULT_POLICY } from "@gate/core";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { loadPolicy, projectPolicyPaths, userPolicyPath } from "./load-policy.js";

function load(files, mode) {
  const folder = scratch(files);
  return loadPolicy({ home: join(folder, "home"), cwd: join(folder, "repo/app"), mode }, { HOME: folder });
}

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test("the profile overrides the user key by key, and projects only tighten", async () => {
  const { policy, sources, ignored } = await load({
    ".config/gate/gate.yaml": "allowance: 2\nceiling: 10\nyolo: block\n",
    "home/gate.yaml": "ceiling: 30\n",
    "repo/.gate.yaml": "daily: 40\nyolo: allow\n",
    "repo/app/.gate.yaml": "daily: off\nallowance: 1\n",
  });
  expect(policy).toEqual({ ...DEFAULT_POLICY, allowance: 1, ceiling: 30, yolo: "block", daily: 40 });
  expect(sources.ceiling).toMatch(/home.gate\.yaml$/);
  expect(ignored.map(({ key, value }) => `${key}: ${value}`)).toEqual(["yolo: allow", "daily: off"]);
});

test.each([
  ["\ufeffmode: block\r\nceiling: off\r\n"],
  ["---\nMode: 'Block'  # for cron\nCEILING: \"OFF\"\n"],
  ["# comment\rmode: block\rceiling: off\r"],
  ["mode:\u00a0block\nceiling: off"],
  ["{mode: block, ceiling: off}"],
  [utf16("mode: block\r\nceiling: off\r\n")],
])("a policy as people save it: %j", async (text) => {
  expect((await load({ "home/gate.yaml": text })).policy).toEqual({
    ...DEFAULT_POLICY,
    mode: "block",
    ceiling: "off",
  });
});

test.each(["", "# nothing yet\n", "---\n", "mode:\n"])("an empty policy is the default: %j", async (text) => {
  expect((await load({ "home/gate.yaml": text })).policy).toEqual(DEFAULT_POLICY);
});

test.each([
  ["mode: block\n\nalowance: 3\n", 'gate.yaml:3: unknown key "alowance"; did you mean "allowance"?'],
  ["__proto__: 1\n", 'gate.yaml:1: unknown key "__proto__"'],
  ["mode: aprove\n", 'gate.yaml:1: mode must be approve or block, not "aprove"'],
  ["ceiling: -1\n", 'gate.yaml:1: ceiling must be a whole number or off, not "-1"'],
  ["ceiling: [1]\n", "gate.yaml:1: ceiling must be a whole number or off"],
  ["allowance:\n", "gate.yaml:1: allowance must be a whole number"],
  ["window: 0h\n", "gate.yaml:1: window must be a duration"],
  ["mode: block\nMode: approve\n", "gate.yaml:2: mode is set twice"],
  ["mode: approve\n---\nmode: block\n", "gate.yaml:2: "],
  ["mode=block\n", "gate.yaml:1: expected lines such as"],
  ["mode: block\n\tyolo: [\n", /gate\.yaml:\d: /],
  ["#".repeat(2_000_000), "larger than the limit of 1 MB"],
])("a faulty policy names its cause: %#", async (text, message) => {
  await expect(load({ "home/gate.yaml": text })).rejects.toThrow(message);
});

test.each([
  ["DELEGATION_GATE_MODE=block"],
  ['\ufeffexport DELEGATION_GATE_MODE="Block" # cron\r\n'],
  ["not a variable\nDELEGATION_GATE_MODE=approve\ndelegation_gate_mode = 'block'\n"],
  [utf16("DELEGATION_GATE_MODE=block\r\n")],
  [Buffer.concat([Buffer.from("KEY=1\n"), Buffer.from("DELEGATION_GATE_MODE=block\r\n", "utf16le")])],
])("block in .env as people save it: %#", async (text) => {
  expect(await load({ "home/.env": text }, "approve")).toMatchObject({
    policy: { mode: "block" },
    warnings: [],
  });
});

test("every source adds launchers, and none takes one away", async () => {
  const { policy } = await load({
    "home/gate.yaml": "launchers:\n  - Ask-Bot\n",
    "repo/.gate.yaml": "launchers: [bridge.py]",
    "repo/app/.gate.yaml": "launchers: []",
  });
  expect(policy.launchers).toEqual(["ask-bot", "bridge.py"]);
  await expect(load({ "home/gate.yaml": "launchers: my bot" })).rejects.toThrow(
    "gate.yaml:1: launchers must be a list",
  );
});

test("the mode variable only tightens", async () => {
  expect((await load({ "home/gate.yaml": "mode: block" }, "approve")).policy.mode).toBe("block");
  expect((await load({ "home/.env": "DELEGATION_GATE_MODE=approve" }, "block")).policy.mode).toBe("block");
  expect((await load({ "home/.env": "# DELEGATION_GATE_MODE=block" })).policy.mode).toBe("approve");
});

// As UTF-16, these letters hold the bytes of a line feed and a carriage return.
const COMMENT = "#上 čeština 😀";
const little = (text) => Buffer.from(text, "utf16le");
const big = (text) => little(text).swap16();
const ENCODINGS = Object.entries({
  "UTF-16LE": (first, second) => little(first + second),
  "UTF-16LE with a BOM": (first, second) => little(`\ufeff${first}${second}`),
  "UTF-16BE": (first, second) => big(first + second),
  "UTF-16BE with a BOM": (first, second) => big(`\ufeff${first}${second}`),
  "UTF-16LE after UTF-8": (first, second) => [Buffer.from(first), little(second)],
  "UTF-16LE after an unfinished line": (first, second) => [Buffer.from(first.trim()), little(second)],
  "UTF-16LE and its BOM after an unfinished line": (first, second) => [
    Buffer.from(first.trim()),
    utf16(second),
  ],
  "UTF-16BE after UTF-8": (first, second) => [Buffer.from(first), big(second)],
  "UTF-8 after UTF-16LE": (first, second) => [utf16(first), Buffer.from(second)],
  "UTF-8 with stray zeros": (first, second) => Buffer.from(`${first}\0\0\0${second}`),
});

test.each(ENCODINGS)("a policy and a .env in %s read like clean ones", async (_, encode) => {
  for (const newline of ["\r\n", "\n"]) {
    for (const end of [`${newline}${COMMENT}${newline}`, ` ${COMMENT}`, ""]) {
      const save = (first, second) =>
        Buffer.concat([encode([COMMENT, "", first, ""].join(newline), second + end)].flat());
      const { policy, warnings } = await load({
        "home/gate.yaml": save("daily: 30", "ceiling: 12"),
        "home/.env": save("KEY=1", "DELEGATION_GATE_MODE=block"),
      });
      expect(policy).toEqual({ ...DEFAULT_POLICY, daily: 30, ceiling: 12, mode: "block" });
      expect(warnings).toEqual([]);
    }
  }
});

test.each([
  ["linux", { HOME: "/home/z", XDG_CONFIG_HOME: "relative" }, "/home/z/.config/gate/gate.yaml"],
  ["darwin", { HOME: "/Users/Zoë M" }, "/Users/Zoë M/.config/gate/gate.yaml"],
  ["win32", { HOME: "/c/msys", USERPROFILE: "C:\\Users\\Z" }, "C:\\Users\\Z\\.config\\gate\\gate.yaml"],
  ["win32", { XDG_CONFIG_HOME: "D:/config" }, "D:\\config\\gate\\gate.yaml"],
])("the user's policy on %s with %j", (platform, env, path) => {
  expect(userPolicyPath(env, platform)).toBe(path);
});

test.each([
  ["darwin", "/a b/", ["/.gate.yaml", "/a b/.gate.yaml"]],
  ["win32", "C:/a b\\", ["C:\\.gate.yaml", "C:\\a b\\.gate.yaml"]],
  ["win32", "\\\\nas\\share\\a", ["\\\\nas\\share\\.gate.yaml", "\\\\nas\\share\\a\\.gate.yaml"]],
])("a project's policies on %s in %s", (platform, cwd, paths) => {
  expect(projectPolicyPaths(cwd, platform)).toEqual(paths);
});
