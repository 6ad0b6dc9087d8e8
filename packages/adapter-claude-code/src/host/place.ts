import { join, resolve } from "node:path";
import { type Env, MODE_VARIABLE, type Place } from "@gate/core";
import { isWithin, userHomeOf } from "@gate/node";

export function profileHome(env: Env, userHome: string): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome, ".claude");
}

/** `cwd` follows the agent's shell, and a `cd` out of the project must not shed the project's policy. */
export function placeOf(project: string | undefined, cwd: string): Place {
  const { env } = process;
  const root = project || cwd;
  return {
    home: resolve(root, profileHome(env, userHomeOf(env))),
    cwd: isWithin(root, cwd) ? cwd : root,
    mode: env[MODE_VARIABLE],
  };
}

export function managedFolder(platform = process.platform): string {
  if (platform === "darwin") return "/Library/Application Support/ClaudeCode";
  return platform === "win32" ? "C:\\Program Files\\ClaudeCode" : "/etc/claude-code";
}
