import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support.js";
import { editFile } from "./changes.js";

const little = (text) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-16LE", little("a: 1")],
  ["UTF-16LE with a BOM", little("\ufeffa: 1")],
  ["UTF-16BE", little("a: 1").swap16()],
  ["UTF-16BE with a BOM", little("\ufeffa: 1").swap16()],
  ["UTF-16LE after UTF-8", Buffer.concat([Buffer.from("a: 1\n"), little("b: 2")])],
  ["Windows-1252", Buffer.from("a: é", "latin1")],
])("a host's config in %s is never edited, and the error says what to do", (_, bytes) => {
  const path = join(scratch({ config: bytes }), "config");
  expect(() => editFile("edit", path, "a: 2")).toThrow(`${path} is not UTF-8 text. Save it as UTF-8`);
});
