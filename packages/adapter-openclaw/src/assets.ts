import { fileURLToPath } from "node:url";

/** The built plugin. The build puts `assets` beside this module, and gate-doctor's beside its bundle. */
export const BUILT_PLUGIN = fileURLToPath(new URL("./assets/openclaw", import.meta.url));
