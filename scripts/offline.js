import { spawnSync } from "node:child_process";
import { run } from "./workspace.js";

const UNSHARE = [
  "--net",
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  ...["sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"],
];

/** The same command with no network but loopback, since the runtimes try to phone home. */
export function offline(command, args) {
  if (spawnSync("unshare", [...UNSHARE, "true"]).status === 0)
    return ["unshare", [...UNSHARE, command, ...args]];
  console.error("No network namespace is available: only a dead proxy keeps the runtimes offline.");
  return [command, args];
}

export function runOffline(command, args, options) {
  run(...offline(command, args), options);
}
