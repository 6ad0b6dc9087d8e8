import { spawnSync } from "node:child_process";
import { run } from "./workspace.js";

const UNSHARE = [
  "--net",
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  ...["sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];

/** Runs a command with no network but loopback, since the runtimes try to phone home. */
export function runOffline(command, args, options) {
  if (spawnSync("unshare", [...UNSHARE, "true"]).status === 0) {
    return run("unshare", [...UNSHARE, command, ...args], options);
  }
  console.error("No network namespace is available: only a dead proxy keeps the runtimes offline.");
  return run(command, args, options);
}
