import { fileURLToPath } from "node:url";

/** The built extension. The build puts `assets` beside this module, and gate-doctor's beside its bundle. */
export const BUILT_EXTENSION = fileURLToPath(new URL("./assets/gemini-cli", import.meta.url));
