import { posix, win32 } from "node:path";
import { expect, test } from "vitest";
import { isWithin, managedFolder } from "../dist/host/place.js";

test.each([
  ["/work/app", "/work/app/src", true],
  ["/work/app/", "/work/app/..cache", true],
  ["/", "/work", true],
  ["/work/app", "/work/apple", false],
  ["C:\\Work\\App", "c:/work/app/src", true],
  ["C:\\Work\\App", "C:\\Work", false],
  ["C:\\Work", "D:\\Work\\src", false],
])("the project %s holds %s: %s", (root, folder, expected) => {
  expect(isWithin(root, folder, root.startsWith("/") ? posix : win32)).toBe(expected);
});

test.each([
  ["linux", "/etc/claude-code"],
  ["darwin", "/Library/Application Support/ClaudeCode"],
  ["win32", "C:\\Program Files\\ClaudeCode"],
])("managed settings on %s are in %s", (platform, folder) => {
  expect(managedFolder(platform)).toBe(folder);
});
