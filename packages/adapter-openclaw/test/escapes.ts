import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapes } from "../../../test/escapes.js";
import { addAgents, job, runTurn } from "./routes.js";
import { configure, connect, eventually, OPENCLAW, runtime, viaSearch } from "./support.js";

const PLAIN_PLUGIN = `const ask = { requireApproval: { title: "Delegate?", description: "Start a subagent?" } };
const hook = ({ toolName }) => (toolName === "sessions_spawn" ? ask : undefined);
module.exports = { id: "plain", register: (api) => api.on("before_tool_call", hook) };
`;
const GOALS = ["Audit auth", "Audit billing", "Audit search"];
const [GOAL] = GOALS;

/** One turn that no person's message started, in which the model makes this reply. */
const turn =
  (reply, { agent = "main", settings = {}, session = {} } = {}) =>
  (bench) => {
    const { model, rehearsal } = bench;
    configure(bench, settings);
    for (const goal of GOALS) model.child(goal);
    return rehearsal.serve(bench, async () => {
      const client = await connect(bench);
      const key = `agent:${agent}:bench`;
      await client.call("sessions.patch", { key, ...session });
      await runTurn({ client }, agent, model.parent("Get it done.", reply), key);
      const { jobs } = await client.call("cron.list", {});
      if (jobs.some(({ name }) => name === GOAL)) await eventually(() => model.started().length > 0);
      client.close();
    });
  };

const spawns = GOALS.map((task) => viaSearch("sessions_spawn", { task }));
const code = `return await Promise.allSettled(${JSON.stringify(GOALS)}.map((goal) => agents.run(goal)));`;
const soon = () => ({ kind: "at", at: new Date(Date.now() + 5000).toISOString() });

/** OpenClaw refuses `openclaw agent` in its own shell, so a script that hands the model its prompt stands in. */
function launchFromShell(bench) {
  const path = join(bench.cwd, "claude");
  const script = `#!${process.execPath}
const body = JSON.stringify({ model: "scripted", messages: [{ role: "user", content: process.argv[3] }] });
fetch("${bench.model.url}/v1/chat/completions", { method: "POST", body });
`;
  writeFileSync(path, script, { mode: 0o755 });
  return turn([{ name: "exec", input: { command: `'${path}' -p '${GOAL}'` } }])(bench);
}

escapes(runtime, OPENCLAW, {
  prepare: addAgents,
  plainAsk(bench) {
    const manifest = { id: "plain", activation: { onStartup: true }, configSchema: { type: "object" } };
    bench.write("extensions/plain/index.cjs", PLAIN_PLUGIN);
    bench.write("extensions/plain/openclaw.plugin.json", JSON.stringify(manifest));
    bench.write(
      "extensions/plain/package.json",
      JSON.stringify({ name: "plain", openclaw: { extensions: ["./index.cjs"] } }),
    );
    configure(bench, { plugins: { entries: { plain: { enabled: true } } } });
  },
  routes: {
    "`sessions_spawn` for 3": turn(
      GOALS.map((task) => ({ name: "sessions_spawn", input: { task } })),
      { settings: { tools: { toolSearch: false } } },
    ),
    "`sessions_spawn` for 3, by Tool Search": turn(spawns),
    "`sessions_spawn` for 3, with full access": turn(spawns, { session: { permissionMode: "full" } }),
    "`sessions_spawn` for 3, by Code Mode": turn([{ name: "exec", input: { title: "Fan out", code } }], {
      agent: "coder",
    }),
    "`sessions_send`": turn([viaSearch("sessions_send", { sessionKey: "agent:helper:main", message: GOAL })]),
    "`automations`": turn(() => [viaSearch("automations", { action: "add", job: job(GOAL, soon()) })]),
    "`claude -p` from the shell (a stand-in script)": launchFromShell,
  },
});
