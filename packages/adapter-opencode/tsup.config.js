import { build } from "tsup";
import { library, selfContained } from "../../scripts/bundles.js";

// Laid out as in OpenCode's `plugins` folder. Each half is one file, so that an update replaces it atomically.
const buildPlugin = () =>
  build({
    ...selfContained,
    entry: { "delegation-gate": "src/entries/server.ts", "delegation-gate/tui": "src/entries/tui.ts" },
    outDir: "dist/assets/opencode",
    format: "esm",
    // Bundled CommonJS, such as yaml, requires Node's own modules at run time.
    banner: {
      js: 'import{createRequire as requireFrom}from"node:module";const require=requireFrom(import.meta.url);',
    },
  });

export default { ...library, onSuccess: buildPlugin };
