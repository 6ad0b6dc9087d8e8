// Brings a fresh clone to a built workspace with nothing but Node and npm.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cached, installFromNpm } from "./cache.js";
import { manifestOf, packages, root, run } from "./workspace.js";

const OUTPUTS = { build: "dist", types: "types" };
const NOT_SOURCE = /^(\.|(node_modules|dist|types|test|__pycache__)$)|\.(test\.ts|md|tgz)$/;
// Everything goes to stderr, so that `gate-doctor --json` stays clean on a first run.
const QUIETLY = { stdio: ["ignore", 2, 2] };

export function pnpm(args, options = {}) {
  const { packageManager } = manifestOf(root);
  const modules = join(
    cached("pnpm", packageManager, (folder) => installFromNpm(folder, [packageManager])),
    "node_modules",
  );
  run(process.execPath, [join(modules, "pnpm", "bin", "pnpm.cjs"), ...args], {
    env: {
      ...process.env,
      // Turbo and changesets look for pnpm there.
      PATH: [join(modules, ".bin"), process.env.PATH].join(delimiter),
      // `npm install --global` from git hands these down, and they would redirect pnpm.
      npm_config_global: undefined,
      npm_config_prefix: undefined,
      GATE_SETTING_UP: "1",
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
    },
    ...options,
  });
}

/** Installs, and runs turbo's `build` and any other tasks, unless no source file has changed since. */
export function setUp(...others) {
  // pnpm runs `prepare` and `prepack`, which would come back here.
  if (process.env.GATE_SETTING_UP) return;
  const sources = ["packages", "apps", "scripts", "pnpm-lock.yaml", "tsconfig.json"]
    .flatMap((path) => fingerprint(join(root, path)))
    .join("\n");
  const isCurrent = (task) =>
    existsSync(stampOf(task)) &&
    readFileSync(stampOf(task), "utf8") === sources &&
    packages.every((folder) => existsSync(join(folder, OUTPUTS[task])));
  const tasks = ["build", ...others].filter((task) => !isCurrent(task));
  if (tasks.length === 0) return;

  console.error("Building gate...");
  const install = ["--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false"];
  pnpm(["install", ...install, "--loglevel=error"], QUIETLY);
  // Turbo restores a cached build over whatever is there, which would leave the files of other builds.
  for (const folder of packages)
    for (const task of tasks) rmSync(join(folder, OUTPUTS[task]), { recursive: true, force: true });
  pnpm(["exec", "turbo", "run", ...tasks, "--output-logs=errors-only", "--concurrency=100%"], QUIETLY);
  for (const stamp of tasks.map(stampOf)) {
    mkdirSync(dirname(stamp), { recursive: true });
    writeFileSync(stamp, sources);
  }
}

function stampOf(task) {
  return join(root, "node_modules", ".cache", `${task}-from`);
}

function fingerprint(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path)
    .filter((name) => !NOT_SOURCE.test(name))
    .flatMap((name) => fingerprint(join(path, name)));
}
