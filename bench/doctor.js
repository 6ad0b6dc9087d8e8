// gate-doctor itself, beside a real Hermes.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../scripts/cache.js";
import { root } from "../scripts/workspace.js";
import { ENV, execute, medians, newPlace, printTable, times } from "./measure.js";

const DOCTOR = join(root, "apps/doctor/bin/gate-doctor.js");
const PROFILES = 4;

export async function benchDoctor(large) {
  const { home, cwd } = newPlace();
  const usageFile = join(cwd, "usage.json");
  const reporter = join(cwd, "report-usage.cjs");
  const report = `require("fs").writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage()))`;
  writeFileSync(reporter, `process.on("exit", () => ${report});`);
  const env = { PATH: `${join(cache, "hosts/hermes-0.19.0/bin")}:${ENV.PATH}`, HERMES_HOME: home };
  const usageOf = (...args) => {
    execute({ command: [process.execPath, "--require", reporter, DOCTOR, ...args], env });
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
  };

  const start = await medians(
    {
      node: () => execute({ command: [process.execPath, "-e", "0"] }),
      help: () => execute({ command: [process.execPath, DOCTOR, "--help"] }),
    },
    61,
  );
  for (let profile = 1; profile < PROFILES; profile++)
    mkdirSync(join(home, "profiles", `p${profile}`), { recursive: true });
  usageOf("install", "hermes", "--all", "--yes");
  const one = usageOf("-r", "hermes");
  const all = usageOf("-r", "hermes", "--all");
  const rows = [
    ["`--help`, beside `node -e 0`", times(start.help / start.node)],
    ["Its own CPU time to check and prove 1 profile", `${one.seconds.toFixed(2)} s`],
    [`The same for each of ${PROFILES} profiles`, `${(all.seconds / PROFILES).toFixed(2)} s`],
  ];
  for (const command of [["log"], ["log", "--json"]]) {
    const usages = [];
    const { log } = await medians(
      { log: () => usages.push(usageOf(...command, "-r", "hermes", "-p", large.home)) },
      3,
    );
    rows.push([
      `\`${command.join(" ")}\` over 100,000 records`,
      `${(log / 1000).toFixed(2)} s, ${usages[0].megabytes.toFixed(0)} MB`,
    ]);
  }
  printTable(["gate-doctor", "Cost"], rows);
}
