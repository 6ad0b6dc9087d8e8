// npm run test:hosts [-- RUNTIME... [vitest options]]
import { cache } from "./cache.js";
import { installHosts, runtimes } from "./hosts.js";
import { runOffline } from "./offline.js";

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const wanted = args.splice(0, firstOption < 0 ? args.length : firstOption);

// `hermes/prompt` narrows a runtime to the test files whose names begin with `prompt`.
const chosen = (wanted.length > 0 ? wanted : runtimes).map((name) => name.split("/"));
for (const [runtime] of chosen) {
  if (!runtimes.includes(runtime)) {
    console.error(`Unknown runtime "${runtime}". Choose from: ${runtimes.join(", ")}.`);
    process.exit(2);
  }
  installHosts(runtime);
}

const files = chosen.map(([runtime, file = ""]) => `packages/adapter-${runtime}/test/${file}`);
runOffline("node_modules/.bin/vitest", ["run", "--config", "vitest.hosts.config.js", ...files, ...args], {
  env: { ...process.env, GATE_CACHE: cache },
});
