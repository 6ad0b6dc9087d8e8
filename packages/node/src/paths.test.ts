import { posix, win32 } from "node:path";
import { expect, test } from "vitest";
import { isWithin } from "./paths.js";

test.each([
  ["/work/app", "/work/app/src", true],
  ["/work/app/", "/work/app/..cache", true],
  ["/", "/work", true],
  ["/work/app", "/work/apple", false],
  ["C:\\Work\\App", "c:/work/app/src", true],
  ["C:\\Work\\App", "C:\\Work", false],
  ["C:\\Work", "D:\\Work\\src", false],
])("%s holds %s: %s", (root, folder, expected) => {
  expect(isWithin(root, folder, root.startsWith("/") ? posix : win32)).toBe(expected);
});
