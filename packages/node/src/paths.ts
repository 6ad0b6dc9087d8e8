import type { Env } from "@gate/core";

/** As `os.homedir()` would say in that environment. Loading `node:os` costs a hook a millisecond. */
export function userHomeOf({ HOME, USERPROFILE }: Env, platform = process.platform): string {
  return (platform === "win32" ? USERPROFILE : HOME) || process.getBuiltinModule("node:os").homedir();
}
