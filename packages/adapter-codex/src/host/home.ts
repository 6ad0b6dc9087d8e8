import { isAbsolute, join, resolve } from "node:path";

/** The profile's home, as the hook and the server both find it. */
export function codexHome(): string {
  const { CODEX_HOME, HOME, PLUGIN_ROOT } = process.env;
  if (!CODEX_HOME) return join(HOME || process.getBuiltinModule("node:os").homedir(), ".codex");
  // A relative one is relative to where Codex started. The plugin is in plugins/cache/MARKETPLACE/NAME/VERSION.
  return isAbsolute(CODEX_HOME) ? CODEX_HOME : resolve(PLUGIN_ROOT ?? ".", "../../../../..");
}
