import { join, resolve, sep } from "node:path";
import { type Env, MODE_VARIABLE, type Place } from "@gate/core";
import { userHomeOf } from "@gate/node";

export function profileHome(env: Env, userHome: string): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome, ".claude");
}

/** `cwd` follows the agent's shell, and a `cd` out of the project must not shed the project's policy. */
export function placeOf(project: string | undefined, cwd: string): Place {
  const { env } = process;
  const root = project || cwd;
  return {
    home: resolve(root, profileHome(env, userHomeOf(env))),
    cwd: cwd.startsWith(root + sep) ? cwd : root,
    mode: env[MODE_VARIABLE],
  };
}

export function managedFolder(): string {
  if (process.platform === "darwin") return "/Library/Application Support/ClaudeCode";
  return process.platform === "win32" ? "C:\\Program Files\\ClaudeCode" : "/etc/claude-code";
}
