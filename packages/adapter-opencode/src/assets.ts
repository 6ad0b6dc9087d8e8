import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTree } from "@gate/node/setup";
import { DIALOG_FILE, SERVER_FILE } from "./facts.js";

/** The built package. The build puts `assets` beside this module, and gate-doctor's beside its bundle. */
const BUILT_PLUGIN = fileURLToPath(new URL("./assets/opencode", import.meta.url));

/** The package's two halves, by their paths in OpenCode's `plugins` folder. */
export function pluginFiles(): [string, Buffer][] {
  if (!existsSync(BUILT_PLUGIN))
    throw new Error(`this copy of gate lacks its OpenCode plugin, ${BUILT_PLUGIN}`);
  return [
    [DIALOG_FILE, readFileSync(join(BUILT_PLUGIN, "tui.js"))],
    [SERVER_FILE, readFileSync(join(BUILT_PLUGIN, "server.js"))],
  ];
}

/** The same as a release repository holds it. */
export function releasedFiles(): [string, Buffer][] {
  return [...readTree(BUILT_PLUGIN)].map(([name, bytes]) => [name.replace(/^_/, ""), bytes]);
}
