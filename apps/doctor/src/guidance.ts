// One marked line in an agent's standing instructions. It lowers how often gate must ask, and enforces nothing.
import type { Change } from "@gate/core";
import { backupPath, editFile, readConfig } from "@gate/node/setup";
import type { Subject } from "./subjects.js";

const MARK = "<!-- gate-doctor tune -->";
const GUIDANCE = `Delegation is expensive: use subagents only for work that truly runs in parallel or would flood this context. ${MARK}`;
// With the line break that was added along with it, so that removing it restores the file exactly.
const MARKED_LINE = new RegExp(`[^\\r\\n\\ufeff]*${MARK}\\r?\\n|(?:\\r?\\n)?[^\\r\\n\\ufeff]*${MARK}$`, "g");

export function setGuidance({ runtime, target }: Subject, wanted: boolean): Change[] {
  let path: string;
  try {
    if (!runtime.instructions)
      throw new Error(`${runtime.id} has no file of standing instructions for a whole profile`);
    path = runtime.instructions(target);
  } catch (error) {
    // Where the line could not have been added, there is none to remove.
    if (wanted) throw error;
    return [];
  }
  const saved = readConfig(path);
  const text = saved ?? "";
  if (text.includes(MARK) === wanted) return [];
  if (!wanted) {
    const rest = text.replace(MARKED_LINE, "");
    return editFile("remove the guidance", path, rest === "" && text.endsWith("\n") ? undefined : rest);
  }

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  // Only in a file that gate made does the line stand alone with a line break, so only that file is deleted.
  const after =
    saved === undefined || text.endsWith("\n")
      ? text + GUIDANCE + newline
      : text + (text && newline) + GUIDANCE;
  return editFile("add a line of guidance", path, after, {
    backup: text ? backupPath(target.home, path) : undefined,
  });
}
