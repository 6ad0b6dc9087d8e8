// Installs the runtimes that each adapter pins in its test/hosts.json.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cache, cached, pythonTool } from "./cache.js";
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
    run("npm", ["install", "--loglevel=error", "--no-package-lock", "--prefix", folder, ...npm], {
      env: { ...process.env, PATH },
    });
  },
  // `24.16` means that release or a later 24.
  node(folder, { node }) {
    const [major, minor] = node.split(".").map(Number);
    const found = nodeOnPath(major, minor);
    if (found) {
      mkdirSync(join(folder, "bin"), { recursive: true });
      return symlinkSync(found, join(folder, "bin", "node"));
    }
    if (spawnSync("micromamba", ["--version"]).error) {
      console.error(
        `These tests need Node ${node} or a later ${major}, and PATH has neither that nor micromamba, ` +
          "which would take it from conda-forge. Install one of the two.",
      );
      process.exit(1);
    }
    const from = ["--override-channels", "--channel", "conda-forge"];
    run("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      folder,
      ...from,
      `nodejs>=${node},<${major + 1}`,
    ]);
  },
};

function nodeOnPath(major, leastMinor) {
  for (const folder of process.env.PATH.split(delimiter)) {
    const { stdout } = spawnSync(join(folder, "node"), ["-p", "process.version + process.execPath"]);
    const [, minor, path] = String(stdout).match(`^v${major}\\.(\\d+)\\.\\d+(.+)`) ?? [];
    if (minor >= leastMinor) return path;
  }
}

const pinsOf = (runtime) => join(root, "packages", `adapter-${runtime}`, "test", "hosts.json");

export const adapters = readdirSync(join(root, "packages")).flatMap(
  (name) => name.match(/(?<=^adapter-).+/) ?? [],
);

/** A framework's adapter pins its framework as a dependency instead. */
export const runtimes = adapters.filter((id) => existsSync(pinsOf(id)));

export function installHosts(runtime) {
  if (!runtimes.includes(runtime)) return;
  for (const [name, pin] of Object.entries(JSON.parse(readFileSync(pinsOf(runtime), "utf8")))) {
    const [, install] = Object.entries(installers).find(([registry]) => registry in pin);
    cached(join("hosts", name), pin, (folder) => install(folder, pin));
  }
}
