import { cpSync, rmSync } from "node:fs";
import { addHookWrapper, buildPrograms, library, writeJson } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const MARKETPLACE = "dist/assets/codex";
const PLUGIN = `${MARKETPLACE}/plugin`;

// The layout that `codex plugin marketplace add` takes.
async function buildMarketplace() {
  rmSync(MARKETPLACE, { recursive: true, force: true });
  await buildPrograms(
    ["hook", "wait", "server", "meter"].map((name) => `src/entries/${name}.ts`),
    PLUGIN,
  );
  addHookWrapper(PLUGIN);
  cpSync("plugin", PLUGIN, { recursive: true });
  writeJson(`${PLUGIN}/.codex-plugin/plugin.json`, {
    name: "gate",
    version: manifest.version,
    description: "No subagent starts without a person's yes",
  });
  writeJson(`${MARKETPLACE}/.agents/plugins/marketplace.json`, {
    name: "delegation-gate",
    plugins: [{ name: "gate", source: { source: "local", path: "./plugin" } }],
  });
}

export default { ...library, onSuccess: buildMarketplace };
