import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openLedger } from "../../packages/node/src/ledger.js";
import { scratch } from "../support.js";

// Every Node that a run starts notes its peak memory. With `exec` it would inherit this process's peak.
const NODE = `#!/bin/sh\n"${process.execPath}" --require "\${0%/*}/peak.cjs" "$@"\n`;
const PEAK = `process.on("exit", () => {
  try { require("node:fs").appendFileSync(__dirname + "/peaks", process.resourceUsage().maxRSS + " "); } catch {}
});`;

/** A throwaway user, whose profile lies deep enough for `../../x` to stay in `folder`. */
export function createMachine() {
  const bin = scratch({ node: NODE, "peak.cjs": PEAK });
  chmodSync(join(bin, "node"), 0o755);
  const folder = scratch();
  const [home, cwd, user] = ["a/b/profile", "a/b/project", "user"].map((name) => join(folder, name));
  for (const path of [home, cwd, user]) mkdirSync(path, { recursive: true });

  return {
    folder,
    home,
    cwd,
    user,
    decisions: () => [...openLedger(home).history()].filter(({ type }) => type === "decision"),
    /** Runs a call to its end. `prefix` is a command that runs the rest. */
    run({ command, input, followedBy = "", hangsUpPast, env, cwd: directory = cwd }, prefix = []) {
      writeFileSync(join(bin, "peaks"), "");
      const [program, ...args] = [...prefix, ...command];
      const finished = spawnSync(program, args, {
        input: input + followedBy,
        cwd: directory,
        env: { HOME: user, PATH: `${bin}:/usr/bin:/bin`, ...env },
        encoding: "utf8",
        maxBuffer: 2 ** 26,
        timeout: 60_000,
      });
      const hungUp = Buffer.byteLength(input) > hangsUpPast;
      // A broken pipe is among these.
      if (!hungUp) expect(finished.error).toBeUndefined();
      const peaks = readFileSync(join(bin, "peaks"), "utf8").split(" ").map(Number);
      return { ...finished, hungUp, megabytes: Math.max(...peaks) / 1024 };
    },
  };
}

/** The refusal that the host would see, if any. A wrapper's exit status 2 is one on every host that has a wrapper. */
export function refusalOf(entry, run) {
  if (run.status === 2) return run.stderr;
  expect(run.status, run.stderr).toBe(0);
  return entry.refusal(run);
}
