import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "@gate/node";
import type { CopilotEvent } from "./event.js";

/**
 * The root session of the agent that makes a call. An event names only the agent's parent, so each child that
 * delegates leaves a note of its root, before its own children exist to look for one.
 */
export function rootSession(home: string, { sessionId, parentAgentId }: CopilotEvent): string {
  if (!parentAgentId) return sessionId;
  const folder = join(stateFolder(home), "roots");
  const [own, parents] = [join(folder, sessionId), join(folder, parentAgentId)];
  const root = existsSync(parents) ? readFileSync(parents, "utf8") : parentAgentId;
  if (!existsSync(own)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${own}.${process.pid}`, root, { mode: 0o600 });
    renameSync(`${own}.${process.pid}`, own);
  }
  return root;
}
