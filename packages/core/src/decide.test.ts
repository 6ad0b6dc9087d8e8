import { expect, test } from "vitest";
import { decide } from "./decide.js";
import { DEFAULT_POLICY } from "./policy.js";
import { ATTENDED, UNATTENDED } from "./situation.js";

const FRESH = {
  counted: { ceiling: 0, daily: 0 },
  allowanceUsed: 0,
  more: 0,
  granted: false,
  locked: false,
  admitted: false,
};
const FULL = { counted: { ceiling: 19, daily: 19 } };
const YOLO = { yolo: "yes" };

// [what it shows, request, policy, situation, standing, decision]
test.each([
  ["1: nothing starts, in block mode too", { count: 0 }, { mode: "block" }, {}, {}, "pass"],
  [
    "2: block mode beats every grant",
    {},
    { mode: "block" },
    {},
    { more: 9, granted: true, admitted: true },
    "block mode",
  ],
  ["2: a session that was in block mode", {}, {}, {}, { locked: true }, "block mode"],
  [
    "2: a host that cannot ask",
    {},
    { allowance: 9 },
    { downgrade: { cause: "", remedy: "" } },
    {},
    "block downgrade",
  ],
  ["2: nested", { nested: true }, { nested: "block" }, {}, { more: 9 }, "block nested"],
  ["3: N more, past the ceiling too", {}, {}, UNATTENDED, { ...FULL, more: 2 }, "allow more"],
  ["3: N more must cover the whole count", {}, {}, {}, { more: 1 }, "ask consent"],
  ["3: N more cannot cover an unknown count", { count: "unknown" }, {}, {}, { more: 999 }, "ask uncountable"],
  [
    "4: reaching the ceiling is not passing it",
    { count: 1 },
    {},
    {},
    { ...FULL, granted: true },
    "allow grant",
  ],
  [
    "4: the ceiling beats a grant",
    {},
    { allowance: 99 },
    { hostGrant: true },
    { ...FULL, granted: true },
    "ask ceiling",
  ],
  ["4: daily", {}, { ceiling: "off", daily: 20 }, {}, FULL, "ask daily"],
  ["4: yolo would answer", {}, {}, YOLO, FULL, "block ceiling"],
  ["4: a host's grant would answer", {}, {}, { grantsAnswerEverything: true }, FULL, "block ceiling"],
  ["4: nobody is there", {}, { unattended: "allow" }, { present: "no" }, FULL, "block ceiling"],
  [
    "4: no limit, so no need to count",
    { count: "unknown" },
    { ceiling: "off" },
    {},
    { granted: true },
    "allow grant",
  ],
  ["5: the allowance", {}, { allowance: 3 }, UNATTENDED, { allowanceUsed: 1 }, "allow allowance"],
  ["5: the allowance is spent", {}, { allowance: 3 }, {}, { allowanceUsed: 2 }, "ask consent"],
  [
    "5: an unknown count fits no allowance",
    { count: "unknown" },
    { ceiling: "off", allowance: 99 },
    {},
    {},
    "ask consent",
  ],
  ["5: the host's grant", {}, {}, { ...UNATTENDED, hostGrant: true }, {}, "allow grant"],
  ["6: nobody is there, with yolo", {}, {}, { ...UNATTENDED, ...YOLO }, {}, "block unattended"],
  ["6: the policy allows it", {}, { unattended: "allow" }, UNATTENDED, {}, "allow unattended"],
  ["6: the host's opt-in", {}, {}, { ...UNATTENDED, unattendedOptIn: true }, {}, "allow unattended"],
  ["6: an opt-in is not for a live chat", {}, {}, { unattendedOptIn: true }, {}, "ask consent"],
  ["7: yolo", {}, {}, YOLO, {}, "allow yolo"],
  ["7: yolo is blocked", {}, { yolo: "block" }, YOLO, {}, "block yolo"],
  [
    "8: yolo, and maybe nobody",
    {},
    { unattended: "allow" },
    { ...YOLO, present: "unknown" },
    {},
    "block cannot-ask",
  ],
  ["8: maybe yolo", {}, {}, { yolo: "unknown" }, {}, "block cannot-ask"],
  ["8: maybe no prompt", {}, {}, { canAsk: "unknown" }, {}, "block cannot-ask"],
  ["9: only a person could answer", {}, {}, { present: "unknown" }, {}, "ask consent"],
])("row %s", (_, request, policy, situation, standing, expected) => {
  const { kind, reason } = decide(
    { session: "s", id: "1", route: "task", count: 2, children: [], ...request },
    { ...DEFAULT_POLICY, ...policy },
    { ...ATTENDED, ...situation },
    { ...FRESH, ...standing },
  );
  expect([kind, reason].filter(Boolean).join(" ")).toBe(expected);
});
