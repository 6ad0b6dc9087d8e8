import { cpSync, existsSync, writeFileSync } from "node:fs";
import { NOTICES, noticesOf } from "../../scripts/notices.js";
import manifest from "./package.json" with { type: "json" };

// Each adapter looks for the files that it installs in `assets`, beside its own code.
function copyAssets() {
  for (const name of Object.keys(manifest.devDependencies)) {
    const assets = `node_modules/${name}/dist/assets`;
    if (name.startsWith("@gate/") && existsSync(assets)) cpSync(assets, "dist/assets", { recursive: true });
  }
}

export default {
  entry: ["src/main.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  define: { VERSION: JSON.stringify(manifest.version) },
  // Bundled CommonJS, such as yaml, requires Node's own modules at run time.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  esbuildOptions(options) {
    // Some UMD entry points, such as jsonc-parser's, cannot find their own files once bundled.
    options.mainFields = ["module", "main"];
  },
  async onSuccess() {
    copyAssets();
    writeFileSync(`dist/${NOTICES}`, noticesOf(process.cwd(), manifest.devDependencies));
  },
};
