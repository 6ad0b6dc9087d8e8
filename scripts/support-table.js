// Writes the README's support table from what the adapters declare. With --check, fails if it is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runtimes } from "./hosts.js";
import { root } from "./workspace.js";

const rows = [
  ["Runtime", "Tested", "Prompt", "In yolo mode", "Gated", "Gaps"],
  ["---", "---", "---", "---", "---", "---"],
];
for (const id of runtimes) {
  const { runtime } = await import(`../packages/adapter-${id}/dist/doctor.js`);
  const { name, tested, prompt, yolo, routes, gaps } = runtime.support;
  rows.push([
    `[${name}](docs/runtimes/${id}.md)`,
    tested.join(", "),
    prompt,
    yolo,
    routes.join(", "),
    gaps.join("; "),
  ]);
}
const table = rows.map((row) => `| ${row.join(" | ")} |\n`).join("");

const path = join(root, "README.md");
const before = readFileSync(path, "utf8");
const after = before.replace(
  /(?<=<!-- support table -->\n)[\s\S]*(?=<!-- end of support table -->)/,
  () => table,
);
if (!process.argv.includes("--check")) {
  writeFileSync(path, after);
} else if (after !== before || !after.includes(table)) {
  console.error("The README's support table is stale. Run: npm run docs");
  process.exit(1);
}
