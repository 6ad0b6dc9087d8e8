import { join } from "node:path";

export const PLUGIN = "delegation-gate";

/** Both lines load a script that lies directly in `plugins`. */
export const SERVER_FILE = `${PLUGIN}.js`;
/** OpenCode 2 finds this half by itself. OpenCode 1 needs `DIALOG_ENTRY` in its `tui.json`. */
export const DIALOG_FILE = join(PLUGIN, "tui.js");
export const DIALOG_ENTRY = `./plugins/${PLUGIN}/tui.js`;

export function pluginsFolder(home: string): string {
  return join(home, "plugins");
}
