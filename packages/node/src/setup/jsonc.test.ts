import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support.js";
import { readJsonc, setJsoncValue } from "./jsonc.js";

const read = (text: string) => readJsonc(join(scratch({ "a.json": text }), "a.json"));

test("settings read the same as people save them", () => {
  expect(read('\ufeff// mine\r\n{"a": [1,], /* too */}\r\n')).toEqual({ a: [1] });
  expect(read(" \n")).toBeUndefined();
});

test("a fault is named with its line", () => {
  expect(() => read('{\n"a": 1\n"b": 2}')).toThrow("a.json:3 is not valid JSON (CommaExpected)");
});

test.each([
  ["", '{\n  "a": {\n    "b": 2\n  }\n}\n'],
  ["\ufeff// mine", '\ufeff// mine\n{\n  "a": {\n    "b": 2\n  }\n}\n'],
  ["{}", '{"a": { "b": 2 }}'],
  ['{"a": null}', '{"a": { "b": 2 }}'],
  ['\ufeff{\r\n\t"z": 1 // why\r\n}', '\ufeff{\r\n\t"a": { "b": 2 },\r\n\t"z": 1 // why\r\n}'],
  ['{ "a": { "b": 1, "b": 9 /* high */, } }', '{ "a": { "b": 1, "b": 2 /* high */, } }'],
])("setting a value in %j changes nothing else", (before, after) => {
  expect(setJsoncValue(before, ["a", "b"], 2)).toBe(after);
  expect(read(after)).toMatchObject({ a: { b: 2 } });
});

test("a value that is in the way is refused, not overwritten", () => {
  expect(() => setJsoncValue('{"a": [1]}', ["a", "b"], 2)).toThrow("a is not an object");
});
