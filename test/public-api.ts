// The workspace's entry points, as the compiler sees them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { root } from "./support.js";

/** Each entry point's name, package and source file. The source is always there, unlike built declarations. */
export const ENTRY_POINTS = readdirSync(join(root, "packages")).flatMap((folder) => {
  const home = join(root, "packages", folder);
  const { name, exports } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  return Object.entries(exports)
    .filter(([, target]) => target.types)
    .map(([path, { types }]) => ({
      name: name + path.slice(1),
      folder,
      source: join(home, types.replace("./types/", "src/").replace(/\.d\.ts$/, ".ts")),
    }));
});

export function compile(files, options = {}) {
  return ts.createProgram(files, {
    strict: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
    paths: Object.fromEntries(ENTRY_POINTS.map(({ name, source }) => [name, [source]])),
    ...options,
  });
}
