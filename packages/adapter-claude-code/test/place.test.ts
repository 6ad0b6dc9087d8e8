import { expect, test } from "vitest";
import { managedFolder } from "../dist/host/place.js";

test.each([
  ["linux", "/etc/claude-code"],
  ["darwin", "/Library/Application Support/ClaudeCode"],
  ["win32", "C:\\Program Files\\ClaudeCode"],
])("managed settings on %s are in %s", (platform, folder) => {
  expect(managedFolder(platform)).toBe(folder);
});
