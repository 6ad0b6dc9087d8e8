import { pnpm } from "./build.js";
import { pythonTool } from "./cache.js";
import { run } from "./workspace.js";

pnpm(["exec", "biome", "ci", "--error-on-warnings"]);
pnpm(["exec", "knip"]);
run(process.execPath, ["scripts/support-table.js", "--check"]);
run(pythonTool("ruff"), ["check"]);
run(pythonTool("ruff"), ["format", "--check"]);
run(pythonTool("mypy"), ["--strict", "--cache-dir=.cache/mypy", "packages/adapter-hermes/shim"]);
