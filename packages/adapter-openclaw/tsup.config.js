import { build } from "tsup";
import { library, selfContained, writeJson } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const PLUGIN = "dist/assets/openclaw";
const ID = "delegation-gate";

// All the code is in one file, so that replacing it is atomic and a running gateway needs no other.
async function buildPlugin() {
  await build({
    ...selfContained,
    entry: { index: "src/entries/plugin.ts" },
    outDir: PLUGIN,
    format: "cjs",
    clean: true,
  });
  const write = (name, value) => writeJson(`${PLUGIN}/${name}`, value);
  const about = { version: manifest.version, description: "No subagent starts without a person's yes" };
  // No `minHostVersion`: an older OpenClaw would skip the plugin, and let every child through.
  write("package.json", { name: ID, ...about, license: "MIT", openclaw: { extensions: ["./index.cjs"] } });
  write("openclaw.plugin.json", {
    id: ID,
    name: "Gate",
    ...about,
    // Without this, the gateway starts without the plugin and says nothing.
    activation: { onStartup: true },
    // A setting that a schema rejects stops the whole gateway, so this one accepts all.
    configSchema: { type: "object", additionalProperties: true },
  });
}

export default { ...library, onSuccess: buildPlugin };
