import { fileURLToPath } from "node:url";

/** The built plugin, which is also a marketplace. The build puts `assets` beside this module. */
export const BUILT_PLUGIN = fileURLToPath(new URL("./assets/claude-code", import.meta.url));
