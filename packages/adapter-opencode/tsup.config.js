import { build } from "tsup";
import { library, selfContained, writeJson } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const PLUGIN = "dist/assets/opencode";
const ID = "delegation-gate";

// A package for `opencode plugin`. Each half is one file, so that gate-doctor's update replaces it atomically.
async function buildPlugin() {
  const { version, license } = manifest;
  await build({
    ...selfContained,
    entry: { server: "src/entries/server.ts", tui: "src/entries/tui.ts" },
    outDir: PLUGIN,
    format: "esm",
    clean: true,
    banner: {
      js: [
        // gate-doctor installs no manifest, so this is what tells one version from the next.
        `// ${ID} ${version}`,
        // Bundled CommonJS, such as yaml, requires Node's own modules at run time.
        'import{createRequire as requireFrom}from"node:module";const require=requireFrom(import.meta.url);',
      ].join("\n"),
    },
  });
  writeJson(`${PLUGIN}/_package.json`, {
    name: ID,
    version,
    description: "No subagent starts without a person's yes",
    license,
    type: "module",
    exports: { "./server": "./server.js", "./tui": "./tui.js" },
  });
}

export default { ...library, onSuccess: buildPlugin };
