// A runtime's release repository, for tests of the host's own plugin commands.
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readTree } from "../packages/node/dist/setup/index.js";
import { builtPlugin, writeRepository } from "../scripts/repositories.js";
import { scratch } from "./support.js";

export const NEXT_VERSION = "99.0.0";

/** Most hosts refuse `file://`, so the bench's git reads `url` from the local repository. */
export function hostRelease(bench, runtime) {
  const built = builtPlugin(runtime);
  const path = join(scratch(), `gate-${runtime}`);
  const url = `https://git.gate.invalid/gate/gate-${runtime}.git`;
  writeRepository(path, built);
  const fileUrl = pathToFileURL(path).href;
  appendFileSync(join(bench.userHome, ".gitconfig"), `[url "${fileUrl}"]\n\tinsteadOf = ${url}\n`);

  /** The same build with `NEXT_VERSION` in its manifests. The registry's test makes a real second build. */
  function publishNext() {
    const files = scratch();
    cpSync(built.files, files, { recursive: true });
    for (const name of readTree(files, (file) => /\.(json|yaml)$/.test(file)).keys()) {
      const manifest = join(files, name);
      writeFileSync(manifest, readFileSync(manifest, "utf8").replaceAll(built.version, NEXT_VERSION));
    }
    writeRepository(path, { ...built, files, version: NEXT_VERSION });
  }
  return { url, fileUrl, path, version: built.version, publishNext };
}
