import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTree } from "../packages/node/src/setup/tree.js";
import { createMachine, refusalOf } from "./entry-points/run.js";
import { assetsOf, ENTRY_POINTS } from "./entry-points/table.js";
import { scratch } from "./support.js";

// No file can grow, for any user and with no mount. The ledger's own tests have ENOSPC, from /dev/full.
const FULL_DISK = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh"];
// Root writes to a read-only folder, unless it gives up the right to.
const BOUND_BY_MODES = process.getuid() === 0 ? ["setpriv", "--inh-caps=-all", "--bounding-set=-all"] : [];

/** A profile that lets children through, so that only a fault can refuse one. */
function lenientProfile(entry) {
  const machine = createMachine();
  writeFileSync(join(machine.home, "gate.yaml"), "allowance: 9");
  let calls = 0;
  const prepare = () => entry.call({ ...machine, id: `call-${++calls}` });
  const refusal = (call = prepare(), prefix = []) => refusalOf(entry, machine.run(call, prefix));
  expect(refusal()).toBeUndefined();
  return { ...machine, prepare, refusal };
}

describe.each(Object.entries(ENTRY_POINTS).filter(([, { ended }]) => !ended))("%s", (name, entry) => {
  test("a full disk, a read-only home and a newer ledger block with the cause, and change nothing", () => {
    const { folder, home, user, prepare, refusal, decisions } = lenientProfile(entry);
    const call = prepare();
    const records = () => readTree(join(home, "gate"), (file) => file.endsWith(".jsonl"));
    const before = records();

    expect(refusal(call, FULL_DISK)).toMatch(/^Delegation refused by gate: .*file too large/);

    execFileSync("chmod", ["-R", "a-w", home, user]);
    try {
      expect(refusal(call, BOUND_BY_MODES)).toMatch(/^Delegation refused by gate: .*permission denied/);
    } finally {
      execFileSync("chmod", ["-R", "u+w", folder]);
    }

    writeFileSync(join(home, "gate/format"), "2\n");
    expect(refusal(call)).toContain("has format 2, and this gate reads format 1");

    expect(records()).toEqual(before);
    writeFileSync(join(home, "gate/format"), "1\n");
    expect(refusal(call)).toBeUndefined();
    expect(decisions()).toHaveLength(2);
  });

  // Hermes's shim finds Node by itself, which its host tests cover.
  if (entry.inProcess || name.startsWith("hermes/")) return;

  test("once a version manager has removed its Node, it takes the one on PATH or blocks", () => {
    const { prepare, refusal, decisions } = lenientProfile(entry);
    const [built, installed, bin] = [assetsOf(name.split("/")[0]), scratch(), scratch()];
    cpSync(built, installed, { recursive: true });
    const { command, env, input } = prepare();
    const moved = command.map((word) => word.replace(built, installed));
    writeFileSync(join(dirname(moved[1]), "node-path"), "/nowhere/v20/bin/node\n");
    for (const tool of ["sh", "sleep", "cat"]) symlinkSync(`/bin/${tool}`, join(bin, tool));

    // More than a pipe holds, so that a wrapper which leaves it unread breaks the pipe.
    const call = { command: moved, input: input + " ".repeat(2 ** 20), env: { ...env, PATH: bin } };
    expect(refusal(call)).toContain("Node.js was not found");
    symlinkSync(process.execPath, join(bin, "node"));
    expect(refusal(call)).toBeUndefined();
    expect(decisions()).toHaveLength(2);
  });
});

describe("the code cache", () => {
  const { call } = ENTRY_POINTS["hermes/hook"];

  test("drops what another build left more than a day ago", () => {
    const machine = createMachine();
    const cache = join(machine.user, ".cache/gate");
    mkdirSync(cache, { recursive: true });
    const stale = ["old-v20-x64-hook.main.cjs.v8", "old-v20-x64-hook.main.cjs.v8.123"];
    const others = ["notes.txt", "recent-v20-x64-hook.main.cjs.v8"];
    for (const file of [...stale, ...others]) writeFileSync(join(cache, file), "x");
    for (const file of [...stale, "notes.txt"]) utimesSync(join(cache, file), 0, 0);
    machine.run(call({ ...machine, id: "s" }));
    expect(readdirSync(cache).filter((file) => !file.includes(process.version))).toEqual(others);
  });

  test("leaves nothing on a full disk, or in the project", () => {
    const machine = createMachine();
    machine.run({ ...call({ ...machine, id: "s" }), env: { XDG_CACHE_HOME: "relative" } }, FULL_DISK);
    expect(readdirSync(join(machine.user, ".cache/gate"))).toEqual([]);
    expect(existsSync(join(machine.cwd, "relative"))).toBe(false);
  });
});
