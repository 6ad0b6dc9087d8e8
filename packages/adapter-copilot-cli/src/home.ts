import { join, resolve } from "node:path";
import type { Machine } from "@gate/core";

export function homeOf({ env, userHome, cwd }: Machine): string {
  return env.COPILOT_HOME ? resolve(cwd, env.COPILOT_HOME) : join(userHome, ".copilot");
}

/** Copilot's record of a root session and its descendants. */
export function eventsPath(home: string, session: string): string {
  return join(home, "session-state", session, "events.jsonl");
}
