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
  expect(quoteArgument("C:\\Users\\Zoë M", "win32")).toBe('"C:\\Users\\Zoë M"');
});
