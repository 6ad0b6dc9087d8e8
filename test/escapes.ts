// The rows of the escapes table. `npm run bench -- escapes` runs each adapter's test/escapes.ts.
import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createBench } from "../packages/harness/dist/testing/index.js";

/**
 * Runs each route three times with nobody to say yes: with no gate, with the host's plain ask hook or rule,
 * which `plainAsk` sets up, and with gate. A route resolves once its children have had time to arrive.
 */
export function escapes(runtime, executable, { plainAsk, routes, prepare = (_bench) => {} }) {
  const setUps = { none: () => {}, plain: plainAsk, gate: (bench) => bench.install() };
  for (const [route, attempt] of Object.entries(routes)) {
    test(`${runtime.id}: ${route}`, { timeout: 600_000 }, async () => {
      const row = { runtime: runtime.support.name, route };
      for (const [column, setUp] of Object.entries(setUps)) {
        const bench = await createBench(runtime, executable);
        await prepare(bench);
        await setUp(bench);
        await attempt(bench, column);
        Object.assign(row, { version: bench.version, [column]: bench.model.started().length });
        if (column === "gate") expect(bench.decisions(), "gate's own decisions").not.toEqual([]);
      }
      appendFileSync(process.env.GATE_BENCH_ROWS, `${JSON.stringify(row)}\n`);
      expect(row.none, "children with no gate").toBeGreaterThan(0);
      expect(row.gate, "children with gate").toBe(0);
    });
  }
}
