// Installs the runtimes that each adapter pins in its test/hosts.json.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cache, cached, installFromConda, installFromNpm, pythonTool } from "./cache.js";
import { root, run } from "./workspace.js";

const installers = {
  pypi(folder, { pypi, python }) {
    const uv = pythonTool("uv");
    run(uv, ["venv", "--quiet", "--no-python-downloads", "--python", python, folder]);
    run(uv, ["pip", "install", "--quiet", "--compile-bytecode", "--python", folder, ...pypi]);
  },
  // `runsOn` names an earlier `node` pin, for a package whose install scripts refuse the workspace's Node.
  npm(folder, { npm, runsOn }) {
    const PATH = [...(runsOn ? [join(cache, "hosts", runsOn, "bin")] : []), process.env.PATH].join(delimiter);
    installFromNpm(folder, npm, { PATH });
  },
  // `24.16` means that release or a later 24.
  node(folder, { node }) {
    const [major, minor] = node.split(".").map(Number);
    const found = nodeOnPath(major, minor);
    if (found) {
      mkdirSync(join(folder, "bin"), { recursive: true });
      return symlinkSync(found, join(folder, "bin", "node"));
    }
    installFromConda(folder, `nodejs>=${node},<${major + 1}`, `Node ${node} or a later ${major}`);
  },
};

function nodeOnPath(major, leastMinor) {
  for (const folder of process.env.PATH.split(delimiter)) {
    const { stdout } = spawnSync(join(folder, "node"), ["-p", "process.version + process.execPath"]);
    const [, minor, path] = String(stdout).match(`^v${major}\\.(\\d+)\\.\\d+(.+)`) ?? [];
    if (minor >= leastMinor) return path;
  }
}

const pinsIn = (folder) => join(root, folder, "hosts.json");

export const testsOf = (adapter) => `packages/adapter-${adapter}/test`;

export const adapters = readdirSync(join(root, "packages")).flatMap(
  (name) => name.match(/(?<=^adapter-).+/) ?? [],
);

/** A framework's adapter pins its framework as a dependency instead. */
export const runtimes = adapters.filter((id) => existsSync(pinsIn(testsOf(id))));

export function installHosts(runtime) {
  installPins(testsOf(runtime));
}

/** Installs what a folder of tests pins, if anything. */
export function installPins(folder) {
  if (!existsSync(pinsIn(folder))) return;
  for (const [name, pin] of Object.entries(JSON.parse(readFileSync(pinsIn(folder), "utf8")))) {
    const [, install] = Object.entries(installers).find(([registry]) => registry in pin);
    cached(join("hosts", name), pin, (target) => install(target, pin));
  }
}
