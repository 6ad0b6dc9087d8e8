import { cpSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { launchPattern } from "@gate/core";
import { buildPrograms, hashOf, library } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const PLUGIN = "dist/assets/hermes";

// The shim and its core live in a folder named by their content, and one line imports it. Replacing that
// line is atomic, so an interrupted update leaves the old gate or the new one.
async function buildPlugin() {
  const staging = `${PLUGIN}/staging`;
  rmSync(PLUGIN, { recursive: true, force: true });
  await buildPrograms(["src/entries/hook.ts", "src/entries/services.ts"], staging);
  writeFileSync(`${staging}/launchers.txt`, launchPattern([]).source);
  cpSync("shim", staging, { recursive: true, filter: (path) => !path.includes("__pycache__") });

  const release = `release_${hashOf(staging)}`;
  renameSync(staging, `${PLUGIN}/${release}`);

  writeFileSync(`${PLUGIN}/__init__.py`, `from .${release} import register\n\n__all__ = ["register"]\n`);
  writeFileSync(
    `${PLUGIN}/plugin.yaml`,
    `name: delegation-gate\nversion: ${manifest.version}\ndescription: No subagent starts without a person's yes\n`,
  );
}

export default { ...library, onSuccess: buildPlugin };
