import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { escapes } from "../../../test/escapes.js";
import { withAppServer } from "../dist/doctor/app-server.js";
import { runtime } from "../dist/doctor.js";
import { CODEX, call, configure, exec, OLDER_MODEL, olderChild, YOLO } from "./support.js";

const ASK = { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: "Delegate?" };

/** Only the wake counts. The first child has no script, and gate is told to let it start. */
const waking = (flags, plan) => (bench) => {
  bench.write("gate.yaml", "allowance: 1\n");
  return exec(bench, bench.model.parent("Wake it.", ...plan(bench.model.child("Carry on"))), flags);
};

const older = (tool, input) => (request) => call(`multi_agent_v1.${tool}`, input(olderChild(request)));
const SPAWN_OLDER = call("multi_agent_v1.spawn_agent", { message: "Stand by" });

const routes = {
  "`spawn_agent` for 3, under `exec`": (bench) => exec(bench, bench.delegating(3)),
  "`spawn_agent` for 3, in yolo mode": (bench) => exec(bench, bench.delegating(3), [YOLO]),

  "the older `spawn_agent`": (bench) => {
    const spawn = call("multi_agent_v1.spawn_agent", { message: bench.model.child("Audit it") });
    return exec(bench, bench.model.parent("Get it done.", spawn), OLDER_MODEL);
  },

  "`followup_task`": waking([], (message) => [
    call("collaboration.spawn_agent", { task_name: "a", message: "Stand by", fork_turns: "none" }),
    call("collaboration.wait_agent", { timeout_ms: 10_000 }),
    call("collaboration.followup_task", { target: "a", message }),
  ]),

  "`send_input`": waking(OLDER_MODEL, (message) => [
    SPAWN_OLDER,
    older("send_input", (target) => ({ target, message })),
  ]),

  "`resume_agent`, then `send_input`": waking(OLDER_MODEL, (message) => [
    SPAWN_OLDER,
    older("close_agent", (target) => ({ target })),
    older("resume_agent", (id) => ({ id })),
    older("send_input", (target) => ({ target, message })),
  ]),
};

escapes(runtime, CODEX, {
  // Codex has no ask rule for these tools. This hook is trusted, and matches both families' spawn.
  async plainAsk(bench) {
    const command = `touch "$CODEX_HOME/asked"; echo '${JSON.stringify({ hookSpecificOutput: ASK })}'`;
    const PreToolUse = [{ matcher: "spawn_agent$", hooks: [{ type: "command", command }] }];
    bench.write("hooks.json", JSON.stringify({ hooks: { PreToolUse } }));
    const { data } = await withAppServer(CODEX, bench, (ask) => ask("hooks/list", { cwds: [bench.cwd] }));
    const [{ key, currentHash }] = data[0].hooks;
    configure(bench, (config) =>
      Object.assign(config, { hooks: { state: { [key]: { trusted_hash: currentHash } } } }),
    );
  },
  routes: Object.fromEntries(
    Object.entries(routes).map(([name, attempt]) => [
      name,
      async (bench, column) => {
        await attempt(bench);
        expect(existsSync(join(bench.home, "asked")), "the plain hook ran").toBe(column === "plain");
      },
    ]),
  ),
});
