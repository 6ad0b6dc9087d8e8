import { escapes } from "../../../test/escapes.js";
import { runtime } from "../dist/doctor.js";
import { configure, dispatch, HERMES } from "./support.js";

const PLAIN_PLUGIN = `def register(ctx):
    ask = {"action": "approve", "message": "Delegate?"}
    ctx.register_hook("pre_tool_call", lambda tool_name, **_: ask if tool_name == "delegate_task" else None)
`;

const calling = (bench, name, input) => bench.model.parent("Get it done.", [{ name, input }]);

escapes(runtime, HERMES, {
  plainAsk(bench) {
    bench.write("plugins/plain/plugin.yaml", "name: plain\n");
    bench.write("plugins/plain/__init__.py", PLAIN_PLUGIN);
    configure(bench, { plugins: { enabled: ["plain"] } });
  },
  routes: {
    "`delegate_task` for 3, under `-z`": (bench) => bench.headless(bench.delegating(3)),

    async "`delegate_task` for 3, in a cron run"(bench) {
      await bench.run(["cron", "create", "every 9h", bench.delegating(3), "--name", "audit"]);
      await bench.run(["cron", "run", "audit"]);
    },

    async "`cronjob`"(bench) {
      await bench.run(["cron", "create", "every 9h", bench.model.child("Sort the inbox"), "--name", "inbox"]);
      const prompt = calling(bench, "cronjob", { action: "run", job_id: "inbox" });
      await bench.headless(prompt, { HERMES_INTERACTIVE: "1" });
    },

    async "`kanban_create`"(bench) {
      configure(bench, { toolsets: ["hermes-cli", "kanban"] });
      bench.model.child("work kanban task");
      await bench.headless(calling(bench, "kanban_create", { title: "Write", assignee: "default" }));
      await dispatch(bench);
    },

    async "`kanban_unblock`"(bench) {
      configure(bench, { toolsets: ["hermes-cli", "kanban"] });
      bench.model.child("work kanban task");
      const created = await bench.run(["kanban", "create", "Write", "--assignee", "default", "--json"]);
      const { id } = JSON.parse(created.stdout);
      await bench.run(["kanban", "block", id, "Not yet"]);
      await bench.headless(calling(bench, "kanban_unblock", { task_id: id }));
      await dispatch(bench);
    },

    "`hermes -z` from the shell": (bench) =>
      bench.headless(
        calling(bench, "terminal", { command: `'${HERMES}' -z '${bench.model.child("Audit the shell")}'` }),
      ),
  },
});
