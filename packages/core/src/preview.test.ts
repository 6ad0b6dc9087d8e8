import fc from "fast-check";
import { expect, test } from "vitest";
import { preview, withHint } from "./preview.js";
import { sanitize, truncate } from "./text.js";

const of = (children, count = children.length) => ({ session: "s", id: "1", route: "task", count, children });

test("several children: the count and cost, five goals, and the rest as a number", () => {
  const children = ["auth", "billing", "search", "export", "admin", "mail"].map((name) => ({
    goal: `Audit ${name}`,
    model: "opus",
    inherited: true,
  }));
  expect(preview(of(children), undefined, ["That makes 9 of 20 this hour."])).toBe(
    "Start 6 subagents on opus (inherited)? That makes 9 of 20 this hour.\n1. Audit auth\n2. Audit billing\n3. Audit search\n4. Audit export\n5. Audit admin\n+1 more",
  );
});

test("one child: every fact that costs money, and its goal", () => {
  const child = { goal: "Port it", model: "opus", external: "claude", steps: 50, forked: true };
  expect(preview(of([child]))).toBe(
    "Start 1 subagent via claude on opus, up to 50 steps, with forked context?\nPort it",
  );
  expect(preview(of([{ goal: " " }], "unknown"))).toBe(
    "Start an unknown number of subagents?\n(no goal given)",
  );
});

test("long goals are shortened before facts, and short goals stay whole", () => {
  const children = [
    { goal: "Short", model: "a" },
    { goal: "long ".repeat(99), model: "b" },
    { goal: "x".repeat(99), model: "c" },
  ];
  expect(preview(of(children), { length: 90, oneLine: true })).toBe(
    "Start 3 subagents on a, b and 1 other? 1. Short 2. long long long l… 3. xxxxxxxxxxxxxxxx…",
  );
});

test.each([
  ["\u001b[2J\u001b]0;title\u0007Audit\r\n\tthe\u0008 \u202eedoc\u2066\u0085", "Audit the edoc"],
  [`${" ".repeat(100_000)}hidden by padding`, "hidden by padding"],
  [`${"\u200b".repeat(100_000)}hidden by padding`, "hidden by padding"],
  ["keeps 👩‍👩‍👧 and نامه\u200cها", "keeps 👩‍👩‍👧 and نامه\u200cها"],
  [`use sk-ant-${"a".repeat(30)} or ghp_${"b".repeat(36)}`, "use [secret] or [secret]"],
  [`split sk-\u200b${"a".repeat(30)}`, "split [secret]"],
  ["postgres://app:hunter22@db/app API_KEY=abc123def", "postgres://app:[secret]@db/app API_KEY=[secret]"],
  [
    "Fix the token refresh in task-scheduler-configuration",
    "Fix the token refresh in task-scheduler-configuration",
  ],
])("sanitize %#", (text, expected) => {
  expect(sanitize(text)).toBe(expected);
});

test("truncation keeps graphemes whole", () => {
  expect(truncate("ab👩‍👩‍👧cd", 8)).toBe("ab…");
  expect(truncate("cafe\u0301s!!", 5)).toBe("caf…");
});

test("a preview never passes its budget or holds a control character", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 300 }),
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: "binary-ascii" }),
    fc.string({
      unit: fc.constantFrom(..."a \n\u001b[\u009b\u202e\u2066\u2028😀", "\ud83d"),
      size: "medium",
    }),
  );
  const child = fc.record(
    { goal: text, model: text, external: text, forked: fc.boolean(), brief: fc.constant("ask the user") },
    { requiredKeys: ["goal"] },
  );
  const room = fc.record({ length: fc.nat(400), oneLine: fc.boolean() });
  fc.assert(
    fc.property(
      fc.array(child, { minLength: 1, maxLength: 9 }),
      room,
      fc.boolean(),
      (children, room, counted) => {
        const request = of(children, counted ? children.length : "unknown");
        const shown = withHint(preview(request, room, ["That makes 9 of 20 this hour."]), request, room);
        expect(shown.length).toBeLessThanOrEqual(room.length);
        const lines = room.oneLine ? [shown] : shown.split("\n");
        // The heading, the goals, the rest and a hint. A goal cannot forge another line.
        expect(lines.length).toBeLessThanOrEqual(children.length + 2);
        expect(lines.join("")).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
