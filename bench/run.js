// npm run bench [-- processes|plugins|history|doctor]. Prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { installHosts } from "../scripts/hosts.js";
import { runOffline } from "../scripts/offline.js";
import { benchHistory, benchPlugins, largeHistory } from "./decisions.js";
import { benchDoctor } from "./doctor.js";
import { benchProcesses, installPeer } from "./processes.js";

if (process.env.GATE_BENCH_READY) {
  let large;
  const history = () => {
    large ??= largeHistory();
    return large;
  };
  const parts = {
    processes: benchProcesses,
    plugins: benchPlugins,
    history: () => benchHistory(history()),
    doctor: () => benchDoctor(history()),
  };
  console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
    await parts[name]();
} else {
  installPeer();
  installHosts("hermes");
  runOffline(process.execPath, process.argv.slice(1), { env: { ...process.env, GATE_BENCH_READY: "1" } });
}
