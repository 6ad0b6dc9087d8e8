import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { readLaunch, situationOfLaunch } from "./launch.js";

const FLAGS = { headless: ["-p", "--prompt"], interactive: ["-i"], embedded: ["--acp"] };

test.each([
  [[], true, "yes", "yes"],
  [[], false, "no", "no"],
  [["--yolo", "-p", "go"], true, "no", "no"],
  [["--prompt=go"], true, "no", "no"],
  [["-i", "explain", "-p"], true, "yes", "yes"],
  [["-i", "go"], false, "no", "no"],
  [["explain the -p flag"], true, "yes", "yes"],
  [["--acp"], false, "unknown", "unknown"],
])("%j, terminal %s: present is %s and canAsk is %s", (args, terminal, present, canAsk) => {
  expect(situationOfLaunch({ args, terminal }, FLAGS)).toMatchObject({ present, canAsk });
});

test.each([process.platform, "darwin" as const])("a process is read as on %s", async (platform) => {
  const child = spawn("sleep", ["60"], { stdio: "ignore", detached: true });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
  expect(readLaunch(String(child.pid), platform)).toEqual({ args: ["60"], terminal: false });
});

test.each([undefined, "", "self", "999999999"])("pid %j is never taken for an unattended run", (pid) => {
  expect(situationOfLaunch(readLaunch(pid), FLAGS).present).toBe("unknown");
});

test("on Windows no `ps` is run, so the launch is unknown", () => {
  expect(readLaunch(String(process.pid), "win32")).toBeUndefined();
});
