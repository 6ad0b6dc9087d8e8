import { expect, test } from "vitest";
import { runHeadless } from "./headless.js";

const launch = { executable: process.execPath, env: { MARK: "set" }, cwd: process.cwd() };
const headless = (prompt: string) => ["-p", `"${prompt} " + process.env.MARK`];

test("a host with no server is simply run", async () => {
  expect(await runHeadless({ headless }, "go", launch)).toMatchObject({ stdout: "go set\n" });
});

test("a host's server surrounds the run, in the same environment", async () => {
  const steps: unknown[] = [];
  const serve = async <T>({ env }: { env: object }, run: () => Promise<T>) => {
    steps.push(env);
    const finished = await run();
    steps.push(finished);
    return finished;
  };
  const finished = await runHeadless({ headless, serve }, "go", launch);
  expect(finished.stdout).toBe("go set\n");
  expect(steps).toEqual([launch.env, finished]);
});
