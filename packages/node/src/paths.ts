import path from "node:path";
import type { Env } from "@gate/core";

/** As `os.homedir()` would say in that environment. Loading `node:os` costs a hook a millisecond. */
export function userHomeOf({ HOME, USERPROFILE }: Env, platform = process.platform): string {
  return (platform === "win32" ? USERPROFILE : HOME) || process.getBuiltinModule("node:os").homedir();
}

/** Whether `folder` is `root` or lies below it, by the rules of this system's paths. */
export function isWithin(root: string, folder: string, { relative, isAbsolute, sep } = path): boolean {
  const way = relative(root, folder);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}
