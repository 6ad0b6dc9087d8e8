import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createGate, MODE_VARIABLE, type Runtime, type ToolCall } from "@gate/core";
import { openLedger } from "@gate/node";
import { describe, expect, test } from "vitest";
import { prove } from "../proof.js";
import { type Bench, createBench } from "./bench.js";

/**
 * Each case gets a profile with the gate installed, and runs it with nobody there. Starting a runtime takes
 * seconds, so a case checks as much as one run can show.
 */
const CASES = {
  async "the proof passes: a child starts without the gate and none with it"(bench, runtime) {
    expect(await prove(runtime, bench)).toMatchObject({ result: "gated", check: { status: "pass" } });
  },

  async "by default nothing starts, and a refused session carries on for exactly the 3 children granted"(
    bench,
  ) {
    const { model } = bench;
    const grantFirst = () => {
      createGate({ store: openLedger(bench.home) }).grant(3, bench.decisions()[0]?.session);
      return jobs(bench, "c");
    };
    const replies = [jobs(bench, "a", "b"), grantFirst, ...["d", "e", "f"].map((name) => jobs(bench, name))];
    await bench.headless(model.parent("Audit the services.", ...replies));
    expect(model.results()[0]).toContain("Do the task yourself");
    expect(model.started().sort()).toEqual(["Audit service c", "Audit service d", "Audit service e"]);
  },

  async "block mode in the environment outranks a generous policy"(bench) {
    bench.write("gate.yaml", "allowance: 5\nunattended: allow\n");
    await bench.headless(bench.delegating(1), { [MODE_VARIABLE]: " Block " });
    expect(bench.model.started()).toEqual([]);
    expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "mode" }]);
  },

  async "a faulty policy blocks with its file and line, and so does a ledger from a newer gate"(bench) {
    const { model } = bench;
    bench.write("gate.yaml", "unattended: allow\nceilng: 5\n");
    const withNewerLedger = () => {
      bench.write("gate.yaml", "unattended: allow\n");
      bench.write("gate/format", "99\n");
      return jobs(bench, "b");
    };
    await bench.headless(model.parent("Audit the services.", jobs(bench, "a"), withNewerLedger));
    expect(model.started()).toEqual([]);
    expect(model.results().join()).toMatch(/gate\.yaml:2: unknown key.*has format 99/s);
    expect(readFileSync(join(bench.home, "gate/format"), "utf8")).toBe("99\n");
  },

  async "an allowance of 4 starts exactly 4, which count toward the daily limit in the next session"(bench) {
    bench.write("gate.yaml", "allowance: 4\n");
    await bench.headless(bench.delegating(2, 2, 1));
    expect(bench.model.started()).toHaveLength(4);

    bench.write("gate.yaml", "unattended: allow\ndaily: 5\n");
    await bench.headless(bench.delegating(1, 1));
    expect(bench.model.started()).toHaveLength(5);
    expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(2);
  },

  async "`unattended: allow` stops at the ceiling, which a project can lower but not raise"(bench) {
    bench.write("gate.yaml", "unattended: allow\nceiling: 4\n");
    bench.write(join(bench.cwd, "..", ".gate.yaml"), "ceiling: 3\n");
    bench.write(join(bench.cwd, ".gate.yaml"), "ceiling: 50\n");
    await bench.headless(bench.delegating(2, 1, 1));
    expect(bench.model.started()).toHaveLength(3);
  },

  async "a second install has nothing to do, and uninstall lets children start again"(bench, runtime) {
    expect(await runtime.install(bench)).toEqual([]);
    await bench.apply(await runtime.uninstall(bench));
    expect(await runtime.uninstall(bench)).toEqual([]);
    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toHaveLength(1);
  },
} satisfies Record<string, (bench: Bench, runtime: Runtime) => Promise<void>>;

/** The name of one conformance case. */
export type ConformanceCase = keyof typeof CASES;

/**
 * Registers the cases that every adapter runs against its real runtime. A case that it cannot pass is listed
 * in `exceptions` with the reason, and must then fail, so that the list cannot go stale.
 */
export function conformance(
  runtime: Runtime,
  executable: string,
  exceptions: Partial<Record<ConformanceCase, string>> = {},
): void {
  describe(`${runtime.id} conformance`, () => {
    for (const [name, check] of Object.entries(CASES)) {
      const reason = exceptions[name as ConformanceCase];
      test(reason ? `cannot pass "${name}": ${reason}` : name, async () => {
        const bench = await createBench(runtime, executable);
        await bench.install();
        if (reason) await expect(check(bench, runtime)).rejects.toThrow();
        else await check(bench, runtime);
      });
    }
  });
}

function jobs({ model, rehearsal }: Bench, ...names: string[]): ToolCall[] {
  return rehearsal.delegate(names.map((name) => model.child(`Audit service ${name}`)));
}
