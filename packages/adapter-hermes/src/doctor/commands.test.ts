import { expect, test } from "vitest";
import { hermesCommand } from "./commands.js";

test.each([
  ["darwin", "HERMES_HOME='/srv/it'\\''s mine' hermes -p default doctor"],
  ["win32", "$env:HERMES_HOME='/srv/it''s mine'; hermes -p default doctor"],
])("a home outside Hermes's own is named as the shell of %s wants it", (platform, command) => {
  const home = "/srv/it's mine";
  expect(hermesCommand({ name: home, home }, "doctor", platform)).toBe(command);
});
