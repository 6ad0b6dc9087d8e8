import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createMachine, refusalOf } from "./entry-points/run.js";
import { builtPrograms, ENTRY_POINTS } from "./entry-points/table.js";

const MB = 1024 * 1024;
// What a crash says, as opposed to a cause.
const UNCLEAR =
  /call stack|is not a function|Cannot (read|convert)|not iterable|crashed|did not answer|took more/;

const nest = (depth) => "[".repeat(depth) + "]".repeat(depth);
const mapValues = (object, change) =>
  Object.fromEntries(Object.keys(object).map((key) => [key, change(object[key])]));
/** The event with one of the model's arguments set to this JSON text. */
const withArgument = (event, args, key, text) =>
  JSON.stringify({ ...event, [args]: { ...event[args], [key]: "HERE" } }).replace('"HERE"', () => text);
const batch =
  (task, length) =>
  (event, [args]) =>
    withArgument(event, args, "tasks", `[${Array(length).fill(task)}]`);
const text =
  (value) =>
  (event, [args, key]) =>
    withArgument(event, args, key, JSON.stringify(value));

// With a cause, a hook must refuse and name it. Otherwise it may decide instead.
const INPUTS = [
  ["empty", () => "", /not valid JSON/],
  ["truncated", (event) => JSON.stringify(event).slice(0, -9), /not valid JSON/],
  ["wrongly typed fields", (event) => JSON.stringify(mapValues(event, () => 7)), /no valid "/],
  [
    "wrongly typed arguments",
    (event, [args]) =>
      JSON.stringify({ ...event, [args]: mapValues(event[args] ?? {}, () => ({ toString: 1 })) }),
  ],
  ["deeply nested", () => nest(100_000), /no valid "|unknown shape/],
  ["deeply nested arguments", (event, [args]) => withArgument(event, args, "tasks", nest(100_000))],
  ["10 MB", text("Audit é\u001b ".repeat(MB)), /limit of 4 MB/],
  ["almost 4 MB", text("é\u001b]😀 ".repeat(MB / 4))],
  ["10,000 tasks", batch('{"goal":"Audit the billing code","context":"All of it"}', 10_000)],
  ["as many tasks as fit the limit", batch(0, 199_000)],
  ["more tasks than that", batch("{}", MB), /limit of 200,000/],
  ["the session ../../x", (event, [, , session]) => JSON.stringify({ ...event, [session]: "../../x" })],
];

function feed(entry, inputOf, machine = createMachine()) {
  const call = entry.call({ ...machine, id: "s" });
  const outside = () =>
    readdirSync(machine.folder, { recursive: true }).filter(
      (path) => !/^user\/\.cache|^a\/b\/(profile|\.gemini)\/(gate|plugins)(\/|$)/.test(path),
    );
  const before = outside();
  const run = machine.run({ ...call, input: inputOf(JSON.parse(call.input), entry.fields) });
  expect(run.megabytes).toBeGreaterThan(20);
  expect(run.megabytes).toBeLessThan(200);
  expect(outside()).toEqual(before);
  return { run, decisions: machine.decisions() };
}

test("every built program has cases here", () => {
  expect(builtPrograms().sort()).toEqual(Object.keys(ENTRY_POINTS).sort());
});

describe.each(Object.entries(ENTRY_POINTS))("%s", (_, entry) => {
  test.each(INPUTS)("%s", (_, inputOf, cause) => {
    const { run, decisions } = feed(entry, inputOf);
    if (entry.ended)
      return expect(entry.ended(run), run.stdout.slice(0, 300) + run.stderr.slice(-600)).toBe(true);

    const refusal = refusalOf(entry, run);
    if (cause && !entry.inProcess) expect(refusal).toMatch(cause);
    if (!refusal) return expect(decisions).toMatchObject([{ decision: expect.stringMatching(/ask|allow/) }]);
    expect(refusal).toMatch(/^Delegation refused by gate: .{10,700}$/m);
    expect(refusal).not.toMatch(UNCLEAR);
  });
});

const LAUNCH = "claude -p x";
const wrapped = (open, close, depth) => open.repeat(depth) + LAUNCH + close.repeat(depth);

test.each([
  ["10 MB", wrapped("a; ", "", 3.4 * MB), /limit of 4 MB/],
  ["3 MB", wrapped("a; ", "", MB), /limit of 256 KB/],
  ["as many commands as fit", wrapped("a;", "", 130_000), 1],
  ["as many substitutions as fit", `${LAUNCH} ${"`a`".repeat(87_000)}`, 1],
  ["10,000 launches", `${LAUNCH}; `.repeat(10_000), 10_000],
  ["nested substitutions", wrapped("$(", ")", 87_000), /nested too deeply/],
  ["nested subshells", wrapped("( ", " )", 60_000), /nested too deeply/],
  ["wrappers", wrapped("env ", "", 60_000), /wrapped more than/],
  ["a long option", `sh -${"c".repeat(250_000)}1; ${LAUNCH}`, 1],
])("the shell watcher: %s", (_, command, expected) => {
  const entry = ENTRY_POINTS["hermes/hook"];
  const { run, decisions } = feed(entry, (event) =>
    JSON.stringify({ ...event, tool: "terminal", args: { command } }),
  );
  if (expected instanceof RegExp) expect(refusalOf(entry, run)).toMatch(expected);
  else expect(decisions).toMatchObject([{ count: expected }]);
});

test("a working directory of any length is refused quickly", () => {
  const entry = ENTRY_POINTS["gemini-cli/hook"];
  const { run } = feed(entry, (event) => JSON.stringify({ ...event, cwd: "/a".repeat(MB) }));
  expect(refusalOf(entry, run)).toContain("limit of 4096 characters");
});

test("arguments that are too deeply nested to be handed back are refused with that cause", () => {
  const [entry, machine] = [ENTRY_POINTS["gemini-cli/hook"], createMachine()];
  writeFileSync(join(machine.home, "gate.yaml"), "allowance: 1");
  const { run } = feed(entry, (event, [args]) => withArgument(event, args, "more", nest(100_000)), machine);
  expect(refusalOf(entry, run)).toContain("nested too deeply");
});
