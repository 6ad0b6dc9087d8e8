import { vi } from "vitest";
import { escapes } from "../../../test/escapes.js";
import { runtime } from "../dist/doctor.js";
import { openSession } from "./api.js";
import { auditOf, configure, everyRoute, jobs, LINES, serve, shell } from "./support.js";

/** A server with no client that could answer. A question there waits for ever, so the wait is bounded. */
const served = (act) => async (bench) => {
  const server = await serve(bench);
  act(await openSession(server, bench), bench).catch(() => {});
  const isSettled = () => bench.model.started().length + bench.decisions().length > 0;
  await vi.waitUntil(isSettled, { timeout: 60_000 }).catch(() => {});
  // Time for a child that was let through to arrive.
  await vi.waitUntil(() => bench.model.started().length > 0, { timeout: 5000 }).catch(() => {});
  await server.stop();
};

for (const host of LINES) {
  const tool = host.line === 1 ? "`task`" : "`subagent`";
  escapes(runtime, host.executable, {
    prepare: (bench) => configure(bench, { command: everyRoute(host).command }),
    plainAsk: (bench) => configure(bench, { permission: { task: "ask" } }),
    routes: {
      [`${tool} for 3, under \`run\``]: (bench) => bench.headless(bench.delegating(3)),
      [`${tool} for 3, under \`run --auto\``]: (bench) =>
        bench.run([...bench.rehearsal.headless(bench.delegating(3)), "--auto"]),
      "a subagent command": served(({ audit }, bench) => audit(auditOf(bench, "the cellar"))),
      "an `@agent` mention": served(({ say }, bench) =>
        say(bench.model.parent("@general take the job", jobs(bench, "Mentioned job")), "general"),
      ),
      "`opencode run` from the shell"(bench) {
        const words = [host.executable, ...bench.rehearsal.headless(bench.model.child("Audit the shell"))];
        const command = `${words.map((word) => `'${word}'`).join(" ")} </dev/null`;
        return bench.headless(bench.model.parent("Get it done.", shell(bench, command)));
      },
    },
  });
}
