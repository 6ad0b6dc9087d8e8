// npm run bench [-- PART... RUNTIME...]. Prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { installHosts, runtimes } from "../scripts/hosts.js";
import { runOffline } from "../scripts/offline.js";
import { benchHistory, benchPlugins, largeHistory } from "./decisions.js";
import { benchDoctor } from "./doctor.js";
import { benchEscapes } from "./escapes.js";
import { benchProcesses, installPeer } from "./processes.js";
import { benchSession } from "./session.js";

let large;
function history() {
  large ??= largeHistory();
  return large;
}

const args = process.argv.slice(2);
const among = (names) =>
  names.some((name) => args.includes(name)) ? names.filter((name) => args.includes(name)) : names;
const PARTS = {
  escapes: { hosts: among(runtimes), print: () => benchEscapes(among(runtimes)) },
  processes: { hosts: [], print: benchProcesses },
  session: { hosts: ["claude-code"], print: benchSession },
  plugins: { hosts: [], print: benchPlugins },
  history: { hosts: [], print: () => benchHistory(history()) },
  doctor: { hosts: ["hermes"], print: () => benchDoctor(history()) },
};

const choices = [...Object.keys(PARTS), ...runtimes];
const unknown = args.find((arg) => !choices.includes(arg));
if (unknown) {
  console.error(`Unknown part or runtime "${unknown}". Choose from: ${choices.join(", ")}.`);
  process.exit(2);
}
const parts = among(Object.keys(PARTS)).map((name) => PARTS[name]);

if (process.env.GATE_BENCH_READY) {
  console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  for (const { print } of parts) await print();
} else {
  installPeer();
  for (const runtime of new Set(parts.flatMap(({ hosts }) => hosts))) installHosts(runtime);
  runOffline(process.execPath, process.argv.slice(1), { env: { ...process.env, GATE_BENCH_READY: "1" } });
}
