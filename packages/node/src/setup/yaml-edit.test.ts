import { expect, test } from "vitest";
import { addToYamlList, removeEmptyYamlKey, removeFromYamlList, setYamlValue } from "./yaml-edit.js";

const PATH = ["plugins", "enabled"];
const add = (text) => addToYamlList(text, PATH, "gate");
const remove = (text) => removeFromYamlList(text, PATH, "gate");

test.each([
  [
    "plugins:\n  enabled:   # mine\n  - a   # keep\nx:    1\n",
    "plugins:\n  enabled:   # mine\n  - gate\n  - a   # keep\nx:    1\n",
  ],
  [
    "plugins:\r\n    enabled:\r\n        - a\r\n",
    "plugins:\r\n    enabled:\r\n        - gate\r\n        - a\r\n",
  ],
  ["plugins: {enabled: [a, 'b']} # flow", "plugins: {enabled: [gate, a, 'b']} # flow"],
  ["plugins:\n  enabled: []\n", "plugins:\n  enabled: [gate]\n"],
  ["plugins:\n  enabled:", "plugins:\n  enabled:\n    - gate"],
  ["plugins: 1\nplugins:\n  enabled: [a]\n", "plugins: 1\nplugins:\n  enabled: [gate, a]\n"],
])("adding to a list changes one spot, and removing restores the bytes: %j", (before, after) => {
  expect(add(before)).toBe(after);
  expect(add(after)).toBe(after);
  expect(remove(after)).toBe(before);
});

test.each([
  ["", "plugins:\n  enabled:\n    - gate\n"],
  [
    "\ufeffmode: off  # 1.1\r\n# end",
    "\ufeffmode: off  # 1.1\r\n# end\r\nplugins:\r\n  enabled:\r\n    - gate",
  ],
  ["---\na: 1\n", "---\na: 1\nplugins:\n  enabled:\n    - gate\n"],
])("missing keys are added, and can be taken out again: %j", (before, after) => {
  expect(add(before)).toBe(after);
  expect([PATH, ["plugins"]].reduce(removeEmptyYamlKey, remove(after))).toBe(before);
});

test.each([
  ["plugins: {}\n", "plugins: {enabled: [gate]}\n"],
  ["plugins: null # none\n", "plugins: {enabled: [gate]} # none\n"],
  ["plugins:\n    other: 1\n", "plugins:\n    enabled:\n      - gate\n    other: 1\n"],
])("other shapes: %j", (before, after) => {
  expect(add(before)).toBe(after);
});

test.each([
  ["a:\n  b:   50  # many\n", "a:\n  b:   2  # many\n"],
  ["a:\n  b: ''\n", "a:\n  b: 2\n"],
  ["a:\n  b: # unset\n  c: 1\n", "a:\n  b: 2 # unset\n  c: 1\n"],
  ["a: {c: 1}\r\n", "a: {b: 2, c: 1}\r\n"],
  ["# nothing\n", "# nothing\na:\n  b: 2\n"],
])("setting a value changes only that value: %j", (before, after) => {
  expect(setYamlValue(before, ["a", "b"], 2)).toBe(after);
});

test("removing keeps the user's comment, and takes every copy", () => {
  expect(remove('plugins:\n  enabled:\n    - "gate"  # why\n    - a\n    - gate\n')).toBe(
    "plugins:\n  enabled:\n    # why\n    - a\n",
  );
  expect(remove("plugins: {enabled: [a, gate]}")).toBe("plugins: {enabled: [a]}");
});

test.each([
  ["plugins: [\n", "at line 2"],
  ["- a\n", "does not hold keys"],
  ["plugins:\n  enabled: gate\n", "is not a list"],
  ["plugins:\n  enabled: &shared [a]\nother: *shared\n", "cannot be edited safely"],
])("what cannot be edited safely is refused: %j", (text, message) => {
  expect(() => add(text)).toThrow(message);
});
