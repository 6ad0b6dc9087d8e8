// npm run test:packages [-- vitest options]. These tests install as a user would, so they need the registry.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { cache, cached, installFromConda } from "./cache.js";
import { installHosts } from "./hosts.js";
import { run } from "./workspace.js";

const ACTIONLINT = "actionlint=1.7.12";

function actionlint() {
  if (!spawnSync("actionlint", ["--version"]).error) return "actionlint";
  const folder = cached("actionlint", ACTIONLINT, (target) =>
    installFromConda(target, ACTIONLINT, "actionlint"),
  );
  return join(folder, "bin", "actionlint");
}

run(actionlint(), []);
installHosts("hermes");
run(
  "node_modules/.bin/vitest",
  ["run", "--config", "test/packages/vitest.config.js", ...process.argv.slice(2)],
  {
    env: { ...process.env, GATE_CACHE: cache },
  },
);
