import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { addHookWrapper, buildPrograms, library } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const MARKETPLACE = "dist/assets/codex";
const PLUGIN = `${MARKETPLACE}/plugin`;

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

// The layout that `codex plugin marketplace add` takes.
async function buildMarketplace() {
  rmSync(MARKETPLACE, { recursive: true, force: true });
  await buildPrograms(
    ["hook", "wait", "server"].map((name) => `src/entries/${name}.ts`),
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
