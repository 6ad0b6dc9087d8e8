import { type Env, shorten, type Target } from "@gate/core";
import { quoteArgument, runProgram } from "@gate/node/setup";
import { profileHome } from "../host/place.js";

export const QUIET: Env = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

/** Runs `claude plugin ...` on a profile, and returns what it printed. */
export async function pluginCommand(target: Target, args: string[]): Promise<string> {
  const { home, env, userHome, executable } = target;
  // Naming even the usual home would make Claude Code keep its `.claude.json` somewhere else.
  const isUsual = !env.CLAUDE_CONFIG_DIR && home === profileHome({}, userHome);
  const { status, stdout, stderr } = await runProgram(executable, ["plugin", ...args], {
    // Not in the project, whose settings these commands would read and might edit.
    cwd: home,
    env: { ...env, ...QUIET, CLAUDE_CONFIG_DIR: isUsual ? undefined : home },
  });
  if (status === 0) return stdout;
  throw new Error(`\`claude plugin ${args.join(" ")}\` failed: ${shorten(stderr || stdout, 400)}`);
}

export function reinstall({ name, home }: Target): string {
  return `gate-doctor install claude-code${name === "default" ? "" : ` -p ${quoteArgument(home)}`}`;
}
