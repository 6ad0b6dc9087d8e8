import { fileURLToPath } from "node:url";

/** The built marketplace. The build puts `assets` beside this module, and gate-doctor's beside its bundle. */
export const BUILT_MARKETPLACE = fileURLToPath(new URL("./assets/codex", import.meta.url));
