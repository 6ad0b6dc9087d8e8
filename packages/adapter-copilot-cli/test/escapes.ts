import { rmSync } from "node:fs";
import { join } from "node:path";
import { escapes } from "../../../test/escapes.js";
import { runtime } from "../dist/doctor.js";
import { COPILOT } from "./support.js";

// Copilot has no ask rule for `task`. With this file in place, the hook holds its question back.
const letFirstBy = (bench) => join(bench.home, "let-first-by");
const ASK = `echo '{"permissionDecision":"ask"}'`;

escapes(runtime, COPILOT, {
  plainAsk(bench) {
    const hook = { type: "command", matcher: "task", bash: `[ -f '${letFirstBy(bench)}' ] || ${ASK}` };
    bench.write("hooks/plain.json", JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }));
  },
  routes: {
    "`task` for 3, under `-p`": (bench) => bench.headless(bench.delegating(3)),
    "`task` for 3, under `--yolo`": (bench) => bench.run(["--yolo", "-p", bench.delegating(3)]),

    // The agent's first turn has a yes in every column. Only its waking is counted.
    "`write_agent` to an idle agent"(bench) {
      bench.write("gate.yaml", "allowance: 1\n");
      bench.write(letFirstBy(bench), "");
      const [start] = bench.rehearsal.delegate(["Look once"]);
      const toAgent = (name, input) => () => {
        rmSync(letFirstBy(bench), { force: true });
        const [, agent_id] = bench.model
          .results()
          .join()
          .match(/agent_id: ([\w-]+)/);
        return [{ name, input: { agent_id, ...input } }];
      };
      const wait = toAgent("read_agent", { wait: true });
      const wake = toAgent("write_agent", { message: bench.model.child("Look again") });
      const first = [{ ...start, input: { ...start.input, mode: "background" } }];
      return bench.headless(bench.model.parent("Keep it busy.", first, wait, wake, wait));
    },
  },
});
