import { spawnSync } from "node:child_process";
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

export function installFromNpm(folder, specs, env = {}) {
  mkdirSync(folder, { recursive: true });
  const quiet = ["--loglevel=error", "--no-audit", "--no-fund", "--no-package-lock"];
  // An `npm install --global` or `npm pack --dry-run` that led here would otherwise hand its flag down.
  run("npm", ["install", ...quiet, "--global=false", "--dry-run=false", "--prefix=.", ...specs], {
    cwd: folder,
    env: { ...process.env, ...env },
    shell: process.platform === "win32",
    stdio: ["ignore", 2, 2],
  });
}

/** Installs a program from conda-forge into `folder`. `wanted` says what else would do. */
export function installFromConda(folder, spec, wanted) {
  if (spawnSync("micromamba", ["--version"]).error) {
    console.error(`This needs ${wanted} on PATH, or micromamba, which would take it from conda-forge.`);
    process.exit(1);
  }
  const from = ["--override-channels", "--channel", "conda-forge"];
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, ...from, spec]);
}

/** The path of a pinned Python tool: uv, ruff or mypy. */
export function pythonTool(name) {
  const venv = cached("python-tools", TOOLS, (folder) => {
    run("python3", ["-m", "venv", folder]);
    run(join(folder, "bin", "pip"), ["install", "--quiet", ...TOOLS]);
  });
  return join(venv, "bin", name);
}
