import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, parse } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "gate-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** The whole environment of each timed process. Node's own start is at its fastest in it. */
export const ENV = { HOME: scratch, TMPDIR: scratch, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };

export const POLICY = "mode: approve\nallowance: 3\nceiling: 10\nwindow: 30m\n";

/** A new profile and project. */
export function newPlace(policy) {
  const folder = mkdtempSync(join(scratch, "place-"));
  const place = { home: join(folder, "home"), cwd: join(folder, "project") };
  for (const path of Object.values(place)) mkdirSync(path);
  if (policy) writeFileSync(join(place.home, "gate.yaml"), policy);
  return place;
}

/** Runs a process to its end, and fails unless it succeeds. */
export function execute({ command: [program, ...args], input, env, cwd = scratch }) {
  const finished = spawnSync(program, args, {
    input,
    cwd,
    env: { ...ENV, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (finished.status !== 0)
    throw new Error(`${program} ${args.join(" ")} failed: ${finished.error ?? finished.stderr}`);
  return finished;
}

/** The median milliseconds of each subject. They take turns, so that a busy moment falls on all alike. */
export async function medians(subjects, rounds) {
  const times = Object.fromEntries(Object.keys(subjects).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, subject] of Object.entries(subjects)) {
      const start = performance.now();
      await subject(`round-${round}`);
      times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, list]) => [name, list.sort((a, b) => a - b)[rounds >> 1]]),
  );
}

/** The default export of each adapter's file in `bench/hooks` or `bench/plugins`, by runtime. */
export function drivers(kind) {
  const folder = new URL(`./${kind}/`, import.meta.url);
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return Promise.all(
    files.map(async (file) => [parse(file).name, (await import(new URL(file, folder))).default]),
  );
}

export function printTable(heading, rows) {
  console.log(
    [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n"),
    "\n",
  );
}

export const times = (ratio) => `${ratio.toFixed(2)}x`;
