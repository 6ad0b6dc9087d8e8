import { readFileSync, statSync } from "node:fs";
import type { Situation } from "@gate/core";
import { type LaunchFlags, readLaunch, situationOfLaunch } from "@gate/node";
import { eventsPath } from "../home.js";

const FLAGS: LaunchFlags = {
  headless: ["-p", "--prompt"],
  interactive: ["-i", "--interactive"],
  embedded: ["--acp", "--server", "--headless", "--stdio"],
};

const JUDGE = {
  cause: "under Assisted Permissions a model may answer the question in the user's place",
  remedy: "The user can choose another mode with /permissions",
};

export function situationOf(home: string, session: string, pid: string | undefined): Situation {
  const situation = situationOfLaunch(readLaunch(pid), FLAGS);
  const isJudged = situation.canAsk === "yes" && isAssisted(eventsPath(home, session));
  return isJudged ? { ...situation, canAsk: "no", obstacle: JUDGE } : situation;
}

/** The mode can change at any time, and only the session's events record it. */
function isAssisted(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const events = readFileSync(path);
  const start = events.lastIndexOf('\n{"type":"session.permissions_changed"');
  // 1.0.102 writes the first form, and its schema has the second.
  const assisted = /^\n.*"(allowAllPermissionMode":"auto|mode":"assisted)"/;
  return start >= 0 && assisted.test(events.toString("utf8", start, start + 1024));
}
