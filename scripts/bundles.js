// What the packages' builds share.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { build } from "tsup";

/** One output file for each module, so that a hook's bundle takes only the modules it uses. */
export const library = {
  entry: ["src/**/*.ts", "!src/**/*.test.ts", "!src/entries/**"],
  format: "esm",
  target: "node20",
  bundle: false,
  clean: true,
  removeNodeProtocol: false,
};

/** Code that runs inside a host, where no dependency is installed. */
export const selfContained = {
  target: "node20",
  minify: true,
  splitting: false,
  config: false,
  silent: true,
  removeNodeProtocol: false,
  noExternal: [/./],
};

/**
 * Builds self-contained programs for a host to run: `NAME.cjs` for each entry, and the files that it loads.
 * They are CommonJS, which Node starts 5 ms sooner than ESM.
 */
export async function buildPrograms(entries, outDir) {
  const names = entries.map((path) => parse(path).name);
  await bundle(Object.fromEntries(names.map((name, index) => [`${name}.main`, entries[index]])), outDir);
  const launcher = readFileSync(new URL("./launcher.cjs", import.meta.url), "utf8").replace(
    "$BUILD",
    hashOf(outDir),
  );
  for (const name of names)
    writeFileSync(join(outDir, `${name}.cjs`), launcher.replace("$PROGRAM", `${name}.main.cjs`));
}

/** Adds `run-hook.sh`, through which a host's command hook starts one of the folder's programs. */
export function addHookWrapper(outDir) {
  copyFileSync(new URL("./run-hook.sh", import.meta.url), join(outDir, "run-hook.sh"));
}

export function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Names the content of the files that lie directly in a folder. */
export function hashOf(folder) {
  const hash = createHash("sha256");
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const name of files.map((file) => file.name).sort()) hash.update(readFileSync(join(folder, name)));
  return hash.digest("hex").slice(0, 12);
}

/** Each `import()` becomes a file of its own, because Node pays to load even the code that it never runs. */
async function bundle(entry, outDir) {
  const deferred = {};
  const deferImports = {
    name: "defer-imports",
    setup({ onResolve, resolve }) {
      onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import" || path.startsWith("node:")) return undefined;
        const { name } = parse(path);
        deferred[name] = (await resolve(path, { kind: "import-statement", resolveDir })).path;
        return { path: `./${name}.cjs`, external: true };
      });
    },
  };
  await build({
    ...selfContained,
    entry,
    outDir,
    format: "cjs",
    esbuildPlugins: [deferImports],
    esbuildOptions(options) {
      options.supported = { "dynamic-import": false };
      options.mainFields = ["module", "main"];
    },
  });
  if (Object.keys(deferred).length > 0) await bundle(deferred, outDir);
}
