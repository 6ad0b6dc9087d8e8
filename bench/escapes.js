// For every runtime and route, the children that start with nobody's yes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../scripts/cache.js";
import { run } from "../scripts/workspace.js";
import { newPlace, printTable } from "./measure.js";

export function benchEscapes(runtimes) {
  const path = join(newPlace().home, "rows.jsonl");
  writeFileSync(path, "");
  const files = runtimes.map((runtime) => `packages/adapter-${runtime}/test/escapes.ts`);
  run("node_modules/.bin/vitest", ["run", "--config", "bench/vitest.config.js", ...files], {
    env: { ...process.env, GATE_CACHE: cache, GATE_BENCH_ROWS: path },
    stdio: ["ignore", 2, 2],
  });
  const rows = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.runtime.localeCompare(b.runtime) || a.version.localeCompare(b.version));
  printTable(
    ["Runtime", "Route", "No gate", "Plain ask", "Gate"],
    rows.map(({ runtime, version, route, none, plain, gate }) => [
      `${runtime} ${version}`,
      route,
      none,
      plain,
      gate,
    ]),
  );
}
