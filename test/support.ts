// What the tests of every package share: the pinned runtimes, and the built gate-doctor.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const root = join(import.meta.dirname, "..");
export const DOCTOR = join(root, "apps/doctor/bin/gate-doctor.js");

/** A file of a runtime that test:hosts installed. */
export function pinned(host, path) {
  const file = join(process.env.GATE_CACHE ?? join(root, ".cache"), "hosts", host, path);
  if (!existsSync(file)) throw new Error(`${file} is missing. Run these tests with: npm run test:hosts`);
  return file;
}

/** The environment of a user whose only runtime on PATH is the bench's. */
export function userEnv(bench, env = {}) {
  const folders = [
    bench.executable && dirname(bench.executable),
    dirname(process.execPath),
    "/usr/bin",
    "/bin",
  ];
  return { ...bench.env, PATH: folders.filter(Boolean).join(delimiter), ...env };
}

/** Runs gate-doctor as that user, with no terminal. */
export async function gateDoctor(bench, args, env = {}) {
  const options = { cwd: bench.cwd, env: userEnv(bench, env), stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(process.execPath, [DOCTOR, ...args], options);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** The doctor's report on one profile, with its checks by id. */
export async function diagnose(bench, args = [], env = {}) {
  const { status, stdout, stderr } = await gateDoctor(bench, ["--json", ...args], env);
  if (!stdout) throw new Error(stderr);
  const [target] = JSON.parse(stdout).targets;
  return { ...target, status, checks: Object.fromEntries(target.checks.map((check) => [check.id, check])) };
}

/** A folder that is removed when the test ends, holding these files. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gate-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Ways to break the hook installed in `folder`, in order. Run the host with `bin` as its PATH. */
export function hookFaults(bench, folder) {
  const write = (name, text) => bench.write(join(folder, name), text);
  // The host needs Node too, so Node leaves the PATH only once the host is running.
  const bin = scratch();
  for (const name of ["sh", "bash", "sleep"]) symlinkSync(`/bin/${name}`, join(bin, name));
  symlinkSync(process.execPath, join(bin, "node"));
  const faults = {
    crash: () => write("hook.cjs", "throw new Error('broken')"),
    hang: () => write("hook.cjs", "setInterval(() => {}, 1000)"),
    "no Node": () => {
      write("node-path", "/nowhere/node\n");
      rmSync(join(bin, "node"));
    },
    "no program": () => rmSync(join(bench.home, folder), { recursive: true }),
  };
  return { bin, faults };
}
