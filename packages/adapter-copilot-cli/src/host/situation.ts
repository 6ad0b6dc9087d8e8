import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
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

const FIRST_WRITE_WITHIN = 3000;

export async function situationOf(
  home: string,
  session: string,
  pid: string | undefined,
): Promise<Situation> {
  const situation = situationOfLaunch(readLaunch(pid), FLAGS);
  const isJudged = situation.canAsk === "yes" && (await isAssisted(eventsPath(home, session)));
  return isJudged ? { ...situation, canAsk: "no", obstacle: JUDGE } : situation;
}

/** The mode can change at any time, and only the session's events record it. */
async function isAssisted(path: string): Promise<boolean> {
  const isWritten = () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size > 0;
  };
  // A session's first events are written a moment after its first message, and a fast model calls before that.
  const giveUp = Date.now() + FIRST_WRITE_WITHIN;
  while (!isWritten() && existsSync(dirname(path)) && Date.now() < giveUp)
    await new Promise((wake) => setTimeout(wake, 25));
  if (!isWritten()) return false;
  const events = readFileSync(path);
  const start = events.lastIndexOf('\n{"type":"session.permissions_changed"');
  // 1.0.102 writes the first form, and its schema has the second.
  const assisted = /^\n.*"(allowAllPermissionMode":"auto|mode":"assisted)"/;
  return start >= 0 && assisted.test(events.toString("utf8", start, start + 1024));
}
