import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createGate, MODE_VARIABLE, type Runtime } from "@gate/core";
import { openLedger } from "@gate/node";
import { describe, expect, test } from "vitest";
import { prove } from "../proof.js";
import { type Bench, createBench } from "./bench.js";

/** Each case gets a profile with the gate installed, and runs it with nobody there. */
const CASES = {
  async "the proof passes: a child starts without the gate and none with it"(bench, runtime) {
    expect(await prove(runtime, bench)).toMatchObject({ result: "gated", check: { status: "pass" } });
  },

  async "by default nothing starts, and the model is told to do the task itself"(bench) {
    await bench.headless(bench.delegating(2));
    expect(bench.model.started()).toEqual([]);
    expect(bench.model.results().join()).toContain("Do the task yourself");
    expect(bench.decisions()).not.toEqual([]);
  },

  async "block mode in the environment outranks a generous policy"(bench) {
    bench.write("gate.yaml", "allowance: 5\nunattended: allow\n");
    await bench.headless(bench.delegating(1), { [MODE_VARIABLE]: " Block " });
    expect(bench.model.started()).toEqual([]);
    expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "mode" }]);
  },

  async "a faulty policy blocks, naming the file and the line"(bench) {
    bench.write("gate.yaml", "unattended: allow\nceilng: 5\n");
    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toEqual([]);
    expect(bench.model.results().join()).toContain("gate.yaml:2: unknown key");
  },

  async "an allowance of 4 starts exactly 4"(bench) {
    bench.write("gate.yaml", "allowance: 4\n");
    await bench.headless(bench.delegating(2, 2, 1));
    expect(bench.model.started()).toHaveLength(4);
  },

  async "`unattended: allow` stops at the ceiling, which a project can lower but not raise"(bench) {
    bench.write("gate.yaml", "unattended: allow\nceiling: 4\n");
    bench.write(join(bench.cwd, "..", ".gate.yaml"), "ceiling: 3\n");
    bench.write(join(bench.cwd, ".gate.yaml"), "ceiling: 50\n");
    await bench.headless(bench.delegating(2, 1, 1));
    expect(bench.model.started()).toHaveLength(3);
  },

  async "the daily limit holds across sessions"(bench) {
    bench.write("gate.yaml", "unattended: allow\ndaily: 3\n");
    await bench.headless(bench.delegating(2));
    await bench.headless(bench.delegating(1, 1));
    expect(bench.model.started()).toHaveLength(3);
    expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(2);
  },

  async "a refused session carries on for exactly the 3 children granted"(bench) {
    const { model, rehearsal } = bench;
    const job = (name: string) => rehearsal.delegate([model.child(`Audit service ${name}`)]);
    const grantFirst = () => {
      createGate({ store: openLedger(bench.home) }).grant(3, bench.decisions()[0]?.session);
      return job("b");
    };
    await bench.headless(
      model.parent("Audit the services.", job("a"), grantFirst, job("c"), job("d"), job("e")),
    );
    expect(model.started().sort()).toEqual(["Audit service b", "Audit service c", "Audit service d"]);
  },

  async "a ledger from a newer gate blocks, and is left as it was"(bench) {
    bench.write("gate.yaml", "unattended: allow\n");
    bench.write("gate/format", "99\n");
    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toEqual([]);
    expect(bench.model.results().join()).toContain("has format 99");
    expect(readFileSync(join(bench.home, "gate/format"), "utf8")).toBe("99\n");
  },

  async "a second install has nothing to do, and uninstall lets children start again"(bench, runtime) {
    expect(await runtime.install(bench)).toEqual([]);
    await bench.apply(await runtime.uninstall(bench));
    expect(await runtime.uninstall(bench)).toEqual([]);
    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toHaveLength(1);
  },
} satisfies Record<string, (bench: Bench, runtime: Runtime) => Promise<void>>;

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
