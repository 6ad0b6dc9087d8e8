import { cpSync, rmSync } from "node:fs";
import { addHookWrapper, buildPrograms, library, writeJson } from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };
import { NAME } from "./src/facts.ts";

const EXTENSION = "dist/assets/gemini-cli";

async function buildExtension() {
  rmSync(EXTENSION, { recursive: true, force: true });
  await buildPrograms(["src/entries/hook.ts", "src/entries/count.ts"], EXTENSION);
  addHookWrapper(EXTENSION);
  cpSync("extension", EXTENSION, { recursive: true });
  const description = "No subagent starts without a person's yes";
  const extension = { name: NAME, version: manifest.version, description };
  writeJson(`${EXTENSION}/gemini-extension.json`, extension);
}

export default { ...library, onSuccess: buildExtension };
