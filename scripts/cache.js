import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./workspace.js";

const TOOLS = ["uv==0.14.0", "ruff==0.17.8", "mypy==2.5.0"];

export const cache = process.env.GATE_CACHE ?? join(root, ".cache");

/** Fills a folder of the cache once for each distinct `pin`, and returns its path. */
export function cached(name, pin, fill) {
  const folder = join(cache, name);
  const stamp = join(folder, ".pin");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === JSON.stringify(pin)) return folder;
  console.error(`Installing ${name}...`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, ".."), { recursive: true });
  fill(folder);
  writeFileSync(stamp, JSON.stringify(pin));
  return folder;
}

/** The path of a pinned Python tool: uv, ruff or mypy. */
export function pythonTool(name) {
  const venv = cached("python-tools", TOOLS, (folder) => {
    run("python3", ["-m", "venv", folder]);
    run(join(folder, "bin", "pip"), ["install", "--quiet", ...TOOLS]);
  });
  return join(venv, "bin", name);
}
