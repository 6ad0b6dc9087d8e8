import { isAbsolute, join, resolve } from "node:path";
import { userHomeOf } from "@gate/node";

/** The profile's home, as the hook and the server both find it. */
export function codexHome(): string {
  const { CODEX_HOME, PLUGIN_ROOT } = process.env;
  if (!CODEX_HOME) return join(userHomeOf(process.env), ".codex");
  // A relative one is relative to where Codex started. The plugin is in plugins/cache/MARKETPLACE/NAME/VERSION.
  return isAbsolute(CODEX_HOME) ? CODEX_HOME : resolve(PLUGIN_ROOT ?? ".", "../../../../..");
}
