import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { compile, ENTRY_POINTS } from "./public-api.js";
import { root } from "./support.js";

// A runtime's adapter exports only what the contract names, and a framework's `./host` is its main entry point.
const entries = ENTRY_POINTS.filter(({ name }) => !/^@gate\/adapter-.*\//.test(name));
// Classic resolution never enters node_modules, whose declarations take seconds to read.
const SOURCES_ONLY = {
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Classic,
  types: [],
  noLib: true,
};
const program = compile(
  entries.map(({ source }) => source),
  SOURCES_ONLY,
);
const checker = program.getTypeChecker();

function hasComment(symbol) {
  if (symbol.getDocumentationComment(checker).length > 0) return true;
  return Boolean(symbol.flags & ts.SymbolFlags.Alias) && hasComment(checker.getAliasedSymbol(symbol));
}

test.each(entries)(
  "each export of $name has a doc comment, and a row in the README",
  ({ name, folder, source }) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(source)));
    expect(symbols.filter((symbol) => !hasComment(symbol)).map(({ name }) => name)).toEqual([]);

    const readme = readFileSync(join(root, "packages", folder, "README.md"), "utf8");
    const section = readme.split(/^## /m).find((text) => text.startsWith(`\`${name}\``)) ?? "";
    const listed = (section.match(/^\| `[^|]*/gm) ?? []).flatMap((cell) => cell.match(/\w+/g));
    expect(listed.sort()).toEqual(symbols.map(({ name }) => name).sort());
  },
);
