// For tests that release or install the project itself.
import { execFile } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { root, scratch } from "./support.js";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@gate.invalid"];

/** Runs a program to a successful end and gives its output. A failure shows all that it printed. */
export async function succeed(program, args, options) {
  const finished = promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  return (await finished.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** A new repository whose one commit is the working tree, so that uncommitted work is tested too. */
export async function snapshot() {
  const cwd = scratch();
  const files = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
  });
  for (const file of files.split("\0").filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(cwd, file));
  for (const args of [
    ["init", "--initial-branch=main"],
    ["add", "--all"],
    ["commit", "--message=Snapshot"],
  ])
    await succeed("git", [...IDENTITY, ...args], { cwd });
  return cwd;
}

/** The environment without what `npm run` and vitest added, which would steer another npm. */
export const developerEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache)$)|INIT_CWD$|NODE_ENV$)/.test(name),
    ),
  ),
};
