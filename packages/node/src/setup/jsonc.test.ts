import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support.js";
import { readJsonc } from "./jsonc.js";

const read = (text: string) => readJsonc(join(scratch({ "a.json": text }), "a.json"));

test("settings read the same as people save them", () => {
  expect(read('\ufeff// mine\r\n{"a": [1,], /* too */}\r\n')).toEqual({ a: [1] });
  expect(read(" \n")).toBeUndefined();
});

test("a fault is named with its line", () => {
  expect(() => read('{\n"a": 1\n"b": 2}')).toThrow("a.json:3 is not valid JSON (CommaExpected)");
});
