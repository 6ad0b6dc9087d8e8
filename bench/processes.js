// Each hook process, beside bare Node and the fastest peer.
import { join } from "node:path";
import { openLedger } from "../packages/node/dist/index.js";
import { cached, installFromNpm } from "../scripts/cache.js";
import { drivers, execute, medians, newPlace, POLICY, printTable, times } from "./measure.js";

export const PEER = "cc-safety-net@2.4.5";
const ROUNDS = 61;

export function installPeer() {
  return cached("peer", PEER, (folder) => installFromNpm(folder, [PEER]));
}

export function peerCommand() {
  return [
    process.execPath,
    join(installPeer(), "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
    "hook",
    "-cc",
  ];
}

export async function benchProcesses() {
  await benchIn("an empty environment", {});
  // Node reads this file as it starts, which slows the baseline as much as every hook.
  const { NODE_EXTRA_CA_CERTS } = process.env;
  if (NODE_EXTRA_CA_CERTS) await benchIn("`NODE_EXTRA_CA_CERTS` set", { NODE_EXTRA_CA_CERTS });
}

async function benchIn(surroundings, env) {
  const start = (call) => execute({ ...call, env: { ...call.env, ...env } });
  const peer = peerCommand();
  const { cwd } = newPlace();
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd,
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  const subjects = {
    node: () => start({ command: [process.execPath, "-e", "0"] }),
    peer: () => start({ command: peer, input: JSON.stringify(event) }),
  };
  const hooks = await drivers("hooks");
  const places = [];
  for (const [runtime, hook] of hooks) {
    for (const policy of ["", POLICY]) {
      const place = newPlace(policy);
      const calls = Array.from({ length: ROUNDS }, (_, round) => hook({ ...place, id: `call-${round}` }));
      subjects[runtime + policy] = () => start({ cwd: place.cwd, ...calls.pop() });
      places.push(place);
    }
  }

  const time = await medians(subjects, ROUNDS);
  for (const { home } of places) {
    const decisions = [...openLedger(home).history()].filter(({ type }) => type === "decision");
    if (decisions.length !== ROUNDS)
      throw new Error(`a hook made ${decisions.length} decisions in ${ROUNDS} runs`);
  }
  printTable(
    [`Beside \`node -e 0\` (${time.node.toFixed(0)} ms), with ${surroundings}`, "No policy file", "With one"],
    [
      [PEER.replace("@", " "), times(time.peer / time.node), ""],
      ...hooks.map(([runtime]) => [
        runtime,
        times(time[runtime] / time.node),
        times(time[runtime + POLICY] / time.node),
      ]),
    ],
  );
}
