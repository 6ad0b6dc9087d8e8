// Brings a fresh clone to a built workspace with nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const STAMP = join(root, "node_modules", ".cache", "built-from");
const NOT_SOURCE = /^(\.|(node_modules|dist|types|test|__pycache__)$)|\.(test\.ts|md)$/;

/** Runs a command in the workspace, and exits with its status if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function pnpm(args, options = {}) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  run("npm", ["exec", "--yes", `--package=${packageManager}`, "--", "pnpm", ...args], {
    shell: process.platform === "win32",
    env: {
      ...process.env,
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

/** Installs and builds, unless no source file has changed since the last time. */
export function setUp() {
  // pnpm's install runs `prepare`, which would come back here.
  if (process.env.GATE_SETTING_UP) return;
  const sources = ["packages", "apps", "scripts", "pnpm-lock.yaml", "tsconfig.json"]
    .flatMap((path) => fingerprint(join(root, path)))
    .join("\n");
  const built = existsSync(STAMP) && existsSync(join(root, "apps", "doctor", "dist"));
  if (built && readFileSync(STAMP, "utf8") === sources) return;

  // Everything goes to stderr, so that `gate-doctor --json` stays clean on a first run.
  const quietly = { stdio: ["ignore", 2, 2] };
  console.error("Building gate...");
  pnpm(
    [
      "install",
      "--frozen-lockfile",
      "--prod=false",
      "--config.confirmModulesPurge=false",
      "--loglevel=error",
    ],
    quietly,
  );
  // Turbo restores a cached build over whatever is there, which would leave the files of other builds.
  for (const group of ["packages", "apps"]) {
    for (const name of readdirSync(join(root, group)))
      rmSync(join(root, group, name, "dist"), { recursive: true, force: true });
  }
  pnpm(["exec", "turbo", "run", "build", "--output-logs=errors-only", "--concurrency=100%"], quietly);
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, sources);
}

function fingerprint(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path)
    .filter((name) => !NOT_SOURCE.test(name))
    .flatMap((name) => fingerprint(join(path, name)));
}
