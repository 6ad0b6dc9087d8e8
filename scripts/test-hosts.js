// npm run test:hosts [-- SUITE... [vitest options]]
import { cache } from "./cache.js";
import { adapters, installHosts, installPins, testsOf } from "./hosts.js";
import { runOffline } from "./offline.js";

const SUITES = {
  ...Object.fromEntries(adapters.map((id) => [id, testsOf(id)])),
  doctor: "apps/doctor/test",
  examples: "test/examples",
};

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
// `hermes/prompt` narrows a suite to the test files whose names begin with `prompt`.
const wanted = args.splice(0, firstOption < 0 ? args.length : firstOption).map((name) => name.split("/"));

for (const suite of wanted.length > 0 ? wanted.map(([name]) => name) : Object.keys(SUITES)) {
  if (!Object.hasOwn(SUITES, suite)) {
    console.error(`Unknown suite "${suite}". Choose from: ${Object.keys(SUITES).join(", ")}.`);
    process.exit(2);
  }
  installPins(SUITES[suite]);
  if (suite === "doctor") installHosts("hermes");
}

const files = wanted.map(([suite, file = ""]) => `${SUITES[suite]}/${file}`);
runOffline("node_modules/.bin/vitest", ["run", "--config", "vitest.hosts.config.js", ...files, ...args], {
  env: { ...process.env, GATE_CACHE: cache },
});
