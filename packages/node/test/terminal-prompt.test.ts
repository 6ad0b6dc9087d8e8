import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, scratch } from "../../../test/support.js";
import { openTerminal } from "../../harness/dist/testing/index.js";

const AGENT = join(import.meta.dirname, "prompting-agent.js");

test("Enter, Esc and Ctrl-C deny, a session's yes covers those waiting, and the ceiling offers no grant", async () => {
  const terminal = openTerminal([process.execPath, AGENT], {
    env: { PATH: process.env.PATH },
    cwd: scratch(),
  });
  const answer = async (job, ...keys) => {
    const screen = await terminal.waitFor(new RegExp(`Job ${job}\\n[^◇■]*● Deny`));
    terminal.press(...keys);
    return screen.slice(screen.indexOf(`Job ${job}`));
  };
  expect(await answer(1, "Enter")).toMatch(/Allow once[\s\S]*this session[\s\S]*Always allow/);
  await answer(2, "Escape");
  await answer(3, "C-c");
  await answer(4, "Up", "Up", "Enter");
  expect(await answer(6, "Up", "Enter")).not.toMatch(/session|Always/);
  expect(await terminal.waitFor("outcomes:")).toContain("denied denied denied started started started");
});

test("with no terminal nobody is there", () => {
  const { stdout } = spawnSync(process.execPath, [AGENT], { encoding: "utf8", input: "y\n" });
  expect(stdout).toBe(`outcomes:${" unattended".repeat(6)}\n`);
});

test("nothing that is installed in a runtime carries the prompt", () => {
  const carriers = (folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((path) => readFileSync(path, "utf8").includes("clack:cancel"));
  const assets = join(root, "apps/doctor/dist/assets");
  expect(carriers("apps/doctor/dist").map((path) => path.startsWith(assets))).toEqual([false]);
});
