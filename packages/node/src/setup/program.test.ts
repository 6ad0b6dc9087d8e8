import { expect, test } from "vitest";
import { quoteArgument, runProgram } from "./program.js";

test("a program gets exactly the environment given", async () => {
  const { stdout } = await runProgram(process.execPath, ["-p", "Object.keys(process.env).join()"], {
    env: { ONLY: "1" },
    cwd: ".",
  });
  expect(stdout.trim()).toBe("ONLY");
});

test("a program that hangs is ended", async () => {
  const finished = await runProgram(process.execPath, ["-e", "for(;;);"], {
    env: {},
    cwd: ".",
    timeout: 200,
  });
  expect(finished.status).toBeUndefined();
});

test("a quoted argument reaches a shell as it was", async () => {
  const text = `Zoë's "home" $HOME \`id\` \\ *`;
  const { stdout } = await runProgram("/bin/sh", ["-c", `printf %s ${quoteArgument(text, "linux")}`], {
    env: {},
    cwd: ".",
  });
  expect(stdout).toBe(text);
});

test.each([
  ["darwin", "=work", "'=work'"],
  ["darwin", "", "''"],
  ["win32", "", '""'],
  ["win32", "C:\\Users\\z\\.codex", "C:\\Users\\z\\.codex"],
  ["win32", "C:\\Users\\Zoë M", '"C:\\Users\\Zoë M"'],
  ["win32", "C:\\a b\\", '"C:\\a b\\\\"'],
  ["win32", "@work,home", '"@work,home"'],
  ["win32", "C:\\$env\\O'Neil`s", "'C:\\$env\\O''Neil`s'"],
])("on %s, %j is typed as %s", (platform, text, typed) => {
  expect(quoteArgument(text, platform)).toBe(typed);
});
