// npm run test:hosts [-- SUITE... [vitest options]]
import { cache } from "./cache.js";
import { adapters, installHosts } from "./hosts.js";
import { runOffline } from "./offline.js";

const SUITES = {
  ...Object.fromEntries(adapters.map((id) => [id, { folder: `packages/adapter-${id}/test`, needs: id }])),
  doctor: { folder: "apps/doctor/test", needs: "hermes" },
};

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const wanted = args.splice(0, firstOption < 0 ? args.length : firstOption);

// `hermes/prompt` narrows a suite to the test files whose names begin with `prompt`.
const files = wanted.map((name) => {
  const [suite, file = ""] = name.split("/");
  if (!Object.hasOwn(SUITES, suite)) {
    console.error(`Unknown suite "${suite}". Choose from: ${Object.keys(SUITES).join(", ")}.`);
    process.exit(2);
  }
  installHosts(SUITES[suite].needs);
  return `${SUITES[suite].folder}/${file}`;
});
if (files.length === 0) adapters.forEach(installHosts);

runOffline("node_modules/.bin/vitest", ["run", "--config", "vitest.hosts.config.js", ...files, ...args], {
  env: { ...process.env, GATE_CACHE: cache },
});
