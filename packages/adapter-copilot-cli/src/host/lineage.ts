import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { notePath } from "@gate/node";
import type { CopilotEvent } from "./event.js";

/**
 * The root session of the agent that makes a call. An event names only the agent's parent, so each child that
 * delegates leaves a note of its root, before its own children exist to look for one.
 */
export function rootSession(home: string, { sessionId, parentAgentId }: CopilotEvent): string {
  if (!parentAgentId) return sessionId;
  const [own, parents] = [notePath(home, `root of ${sessionId}`), notePath(home, `root of ${parentAgentId}`)];
  const root = existsSync(parents) ? readFileSync(parents, "utf8") : parentAgentId;
  if (!existsSync(own)) {
    writeFileSync(`${own}.${process.pid}`, root, { mode: 0o600 });
    renameSync(`${own}.${process.pid}`, own);
  }
  return root;
}
