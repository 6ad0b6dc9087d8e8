import fc from "fast-check";
import { expect, test } from "vitest";
import { milliseconds } from "./duration.js";
import { parseMode } from "./mode.js";
import { mergePolicy } from "./policy.js";

test.each([
  [undefined, "approve"],
  [" \t", "approve"],
  [" APPROVE\r", "approve"],
  ["Block", "block"],
])("the mode %j is %s", (text, mode) => {
  expect(parseMode(text)).toEqual({ mode });
});

test("a mistyped mode warns and blocks", () => {
  expect(parseMode("allow\u001b[0m")).toEqual({
    mode: "block",
    warning: '"allow" is not a mode, so it counts as block',
  });
});

test("merging a project's policy never loosens", () => {
  const limit = fc.oneof(fc.nat(30), fc.constant("off"));
  const permission = fc.constantFrom("allow", "block");
  const settings = fc.record(
    {
      mode: fc.constantFrom("approve", "block"),
      allowance: fc.nat(30),
      ceiling: limit,
      daily: limit,
      window: fc.constantFrom("90s", "60m", "1h", "2d"),
      nested: permission,
      yolo: permission,
      unattended: permission,
      launchers: fc.subarray(["a", "b", "c"]),
    },
    { requiredKeys: [] },
  );
  const size = (value) => (value === "off" ? Number.POSITIVE_INFINITY : value);
  fc.assert(
    fc.property(settings, settings, (own, project) => {
      const layer = { source: "own", settings: own, onlyTightens: false };
      const before = mergePolicy([layer]).policy;
      const after = mergePolicy([layer, { source: "project", settings: project, onlyTightens: true }]).policy;
      for (const key of ["allowance", "ceiling", "daily"]) {
        expect(size(after[key])).toBe(Math.min(size(before[key]), size(project[key] ?? "off")));
      }
      for (const key of ["mode", "nested", "yolo", "unattended"]) {
        expect(after[key] === "block").toBe(before[key] === "block" || project[key] === "block");
      }
      expect(after.launchers).toEqual(
        expect.arrayContaining([...before.launchers, ...(project.launchers ?? [])]),
      );
      expect(milliseconds(after.window)).toBe(
        Math.max(milliseconds(before.window), milliseconds(project.window ?? "1s")),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
