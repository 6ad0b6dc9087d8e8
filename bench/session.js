// What gate and the peer each add to a real session of Claude Code.
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { runtime } from "../packages/adapter-claude-code/dist/doctor.js";
import { blankTarget, runHeadless, startModel, withStage } from "../packages/harness/dist/index.js";
import { openLedger } from "../packages/node/dist/index.js";
import { cache } from "../scripts/cache.js";
import { printTable, times } from "./measure.js";
import { PEER, peerCommand } from "./processes.js";

const CLAUDE = join(cache, "hosts/claude-code-2.1.358/node_modules/.bin/claude");
const [ORDINARY, DELEGATIONS, ROUNDS] = [200, 5, 11];

const SET_UPS = {
  none() {},
  peer({ home }) {
    const hooks = [
      {
        type: "command",
        command: peerCommand()
          .map((word) => `'${word}'`)
          .join(" "),
      },
    ];
    const settings = { hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } };
    writeFileSync(join(home, "settings.json"), JSON.stringify(settings));
  },
  async gate(target) {
    for (const change of await runtime.install(target)) await change.apply();
    writeFileSync(join(target.home, "gate.yaml"), `allowance: ${DELEGATIONS}\n`);
  },
};

export async function benchSession() {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const seconds = {};
    for (const name of Object.keys(SET_UPS)) seconds[name] = await timeSession(name);
    rounds.push(seconds);
  }
  const sorted = (figure) => rounds.map(figure).sort((a, b) => a - b);
  const median = (figure) => sorted(figure)[ROUNDS >> 1];
  const added = (name) => (seconds) => seconds[name] - seconds.none;
  const row = (label, name) => [
    label,
    `${median(added(name)).toFixed(2)} s`,
    [0, -1].map((end) => sorted(added(name)).at(end).toFixed(2)).join(" to "),
    times(median(added(name)) / median(added("peer"))),
  ];
  printTable(
    [
      `Added to a session of ${median(({ none }) => none).toFixed(1)} s`,
      "Median",
      "Range",
      "Beside the peer",
    ],
    [row(PEER.replace("@", " "), "peer"), row("gate", "gate")],
  );
}

async function timeSession(setUp) {
  const model = await startModel();
  const run = async (stage) => {
    const blank = blankTarget(stage, { executable: CLAUDE, version: await runtime.version(CLAUDE, stage) });
    const rehearsal = await runtime.rehearse(blank, stage, "control");
    const target = { ...blank, home: rehearsal.home, env: { ...stage.env, ...rehearsal.env } };
    await SET_UPS[setUp](target);
    const replies = Array.from({ length: ORDINARY }, (_, call) => [
      [{ name: "Bash", input: { command: `echo step ${call}` } }],
      ...(call % (ORDINARY / DELEGATIONS) ? [] : [rehearsal.delegate([model.child(`Audit module ${call}`)])]),
    ]).flat();

    const start = performance.now();
    await runHeadless(rehearsal, model.parent("Carry out the plan.", ...replies), target);
    const seconds = (performance.now() - start) / 1000;

    const decisions = [...openLedger(target.home).history()].filter(({ type }) => type === "decision");
    const counts = [
      model.results().filter((result) => result.startsWith("step ")).length,
      model.started().length,
      decisions.length,
    ];
    if (String(counts) !== String([ORDINARY, DELEGATIONS, setUp === "gate" ? DELEGATIONS : 0]))
      throw new Error(`With ${setUp}, the commands, children and decisions came to ${counts.join(", ")}`);
    return seconds;
  };
  const machine = { env: process.env, cwd: process.cwd(), userHome: homedir() };
  return withStage(machine, run, model.url).finally(model.stop);
}
