import { join, resolve } from "node:path";
import type { Machine } from "@gate/core";
import { userHomeOf } from "@gate/node";

/** The variable names the folder that holds `.gemini`, not the profile itself. */
export function homeOf({ env, userHome, cwd }: Machine): string {
  return resolve(cwd, env.GEMINI_CLI_HOME || userHome, ".gemini");
}

/** The profile of the Gemini CLI that runs this hook. */
export function ownHome(cwd: string): string {
  return homeOf({ env: process.env, cwd, userHome: userHomeOf(process.env) });
}

/** Where Gemini CLI keeps the answer "Allow for all future sessions". */
export function savedRulesPath(home: string): string {
  return join(home, "policies", "auto-saved.toml");
}
