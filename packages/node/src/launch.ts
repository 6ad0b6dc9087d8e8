// For hosts whose events do not say whether anyone is there. How the host was launched does.
import { readFileSync, readlinkSync } from "node:fs";
import { ATTENDED, type Situation, UNATTENDED } from "@gate/core";

/** How a host's process was started. */
export interface Launch {
  args: string[];
  /** Its input is a terminal. */
  terminal: boolean;
}

/** The options that put a host in each of its ways of running. */
export interface LaunchFlags {
  headless: string[];
  interactive: string[];
  /** Another program drives the host, and receives its questions. */
  embedded: string[];
}

const EMBEDDED: Situation = {
  present: "unknown",
  yolo: "no",
  canAsk: "unknown",
  obstacle: {
    cause: "another program drives this session, and might answer in the user's place",
    remedy: "The user can approve from a session in a terminal",
  },
};

/** Undefined if the process is gone, or this system does not tell. */
export function readLaunch(pid: string | undefined, platform = process.platform): Launch | undefined {
  if (!pid || !/^\d+$/.test(pid) || platform === "win32") return undefined;
  try {
    if (platform === "linux") {
      return {
        args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(1, -1),
        terminal: /^\/dev\/(pts\/|tty|console)/.test(readlinkSync(`/proc/${pid}/fd/0`)),
      };
    }
    const [tty = "", , ...args] = process
      .getBuiltinModule("node:child_process")
      .execFileSync("/bin/ps", ["-ww", "-o", "tty=", "-o", "args=", "-p", pid], {
        encoding: "utf8",
        timeout: 3000,
      })
      .trim()
      .split(/\s+/);
    return { args, terminal: !tty.startsWith("?") };
  } catch {
    return undefined;
  }
}

/**
 * For a host that prompts even in yolo mode, and refuses a question that nobody can answer. On such a host it
 * is safe to ask when the launch is unknown.
 */
export function situationOfLaunch(launch: Launch | undefined, flags: LaunchFlags): Situation {
  if (!launch) return { ...ATTENDED, present: "unknown" };
  const ways = ["headless", "interactive", "embedded"] as const;
  // The first one counts, because what follows it may be the words of a prompt.
  const way = launch.args
    .map((arg) => ways.find((name) => flags[name].includes(arg.split("=", 1)[0] ?? "")))
    .find(Boolean);
  if (way === "embedded") return EMBEDDED;
  return way !== "headless" && launch.terminal ? ATTENDED : UNATTENDED;
}
