// Installs the runtimes that each adapter pins in its test/hosts.json.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cached, pythonTool } from "./cache.js";
import { root, run } from "./workspace.js";

const installers = {
  pypi(folder, { pypi, python }) {
    const uv = pythonTool("uv");
    run(uv, ["venv", "--quiet", "--no-python-downloads", "--python", python, folder]);
    run(uv, ["pip", "install", "--quiet", "--compile-bytecode", "--python", folder, ...pypi]);
  },
  npm(folder, { npm }) {
    run("npm", ["install", "--loglevel=error", "--no-package-lock", "--prefix", folder, ...npm]);
  },
};

const pinsOf = (runtime) => join(root, "packages", `adapter-${runtime}`, "test", "hosts.json");

export const runtimes = readdirSync(join(root, "packages"))
  .map((name) => name.replace(/^adapter-/, ""))
  .filter((runtime) => existsSync(pinsOf(runtime)));

export function installHosts(runtime) {
  for (const [name, pin] of Object.entries(JSON.parse(readFileSync(pinsOf(runtime), "utf8")))) {
    const [, install] = Object.entries(installers).find(([registry]) => registry in pin);
    cached(join("hosts", name), pin, (folder) => install(folder, pin));
  }
}
