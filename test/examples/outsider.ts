// A project outside the workspace, which reaches gate's packages only through their public exports.
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../support.js";

/** Gives a folder every `@gate` package and these others, from wherever the workspace has them. */
export function linkPackages(folder, others) {
  const link = (name, target) => {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(realpathSync(target), join(folder, "node_modules", name));
  };
  const packages = readdirSync(join(root, "packages"));
  for (const name of packages) link(`@gate/${name}`, join(root, "packages", name));
  const homes = [root, ...packages.map((name) => join(root, "packages", name))];
  for (const name of others)
    link(name, homes.map((home) => join(home, "node_modules", name)).find(existsSync));
}
