import { rmSync, writeFileSync } from "node:fs";
import { addHookWrapper, buildPrograms, library, writeJson } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };
import { NAME, PLUGIN_HOOKS } from "./src/hooks.ts";

const PLUGIN = "dist/assets/copilot-cli";

async function buildPlugin() {
  rmSync(PLUGIN, { recursive: true, force: true });
  await buildPrograms(["src/entries/hook.ts"], PLUGIN);
  addHookWrapper(PLUGIN);
  const description = "No subagent starts without a person's yes";
  const plugin = { name: NAME, version: manifest.version, description, hooks: "hooks.json" };
  writeFileSync(`${PLUGIN}/hooks.json`, PLUGIN_HOOKS);
  writeJson(`${PLUGIN}/plugin.json`, plugin);
  // Copilot deprecates installs that name no marketplace, so the folder is one too.
  writeJson(`${PLUGIN}/.github/plugin/marketplace.json`, {
    name: "gate",
    owner: { name: "Gate" },
    plugins: [{ name: NAME, version: manifest.version, description, source: "./" }],
  });
}

export default { ...library, onSuccess: buildPlugin };
