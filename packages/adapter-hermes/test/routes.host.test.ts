// Which calls are gated, and what happens when nobody is there.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createBench } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { runtime } from "../dist/doctor.js";
import {
  chat,
  configure,
  dispatch,
  expectStarted,
  gatedHermes,
  HERMES,
  HERMES_WITHOUT_APPROVE,
} from "./support.js";

const call = (name, input) => [{ name, input }];
const refusals = (bench) => bench.model.results().filter((result) => result.includes("refused by gate"));

test("`chat -q` without a terminal is blocked at once, not after the prompt's time-out", async () => {
  const bench = await gatedHermes({ approvals: { timeout: 600 } });
  await bench.run(["chat", "-q", bench.delegating(1)]);
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "unattended" }]);
  expect(bench.model.started()).toEqual([]);
});

test("`-z` is unattended in a terminal too, and when an interactive Hermes launched it", async () => {
  const bench = await gatedHermes();
  const inherited = { HERMES_INTERACTIVE: "1", HERMES_GATEWAY_SESSION: "1", HERMES_CRON_SESSION: "1" };
  configure(bench, { approvals: { cron_mode: "approve" } });
  await bench.terminal(["-z", bench.delegating(1)], inherited).waitFor("has finished");
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "unattended" }]);
  expect(bench.model.started()).toEqual([]);
});

test("a mistyped mode warns and blocks", async () => {
  const bench = await gatedHermes();
  bench.write("gate.yaml", "unattended: allow\n");
  await bench.run(["chat", "-q", bench.delegating(1)], { DELEGATION_GATE_MODE: "aprove" });
  expect(bench.events()[0]).toMatchObject({ type: "warning", cause: expect.stringContaining("aprove") });
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "mode" }]);
  expect(readFileSync(join(bench.home, "logs/errors.log"), "utf8")).toContain('"aprove" is not a mode');
  expect(bench.model.started()).toEqual([]);
});

test("on 0.18.0, which ignores `approve`, the default mode blocks and says why", async () => {
  const bench = await gatedHermes({}, HERMES_WITHOUT_APPROVE);
  const person = await chat(bench);
  await person.unasked(bench.delegating(1));
  expect(refusals(bench).join()).toMatch(/Hermes 0\.18\.0 cannot ask .* update Hermes to 0\.18\.1/);
  expect(bench.model.started()).toEqual([]);

  const input = { goal: "Port the parser", acp_command: "claude", acp_args: ["--acp", "--model", "opus"] };
  await person.unasked(bench.model.parent("Use an external agent.", call("delegate_task", input)));
  expect(bench.decisions().at(-1).preview).toBe("Start 1 subagent via claude on opus? Port the parser");
});

test("a build that does not know its version is probed, and asks", async () => {
  const bench = await gatedHermes({ plugins: { enabled: ["a-unversioned"] } });
  bench.write("plugins/a-unversioned/plugin.yaml", "name: a-unversioned\n");
  bench.write(
    "plugins/a-unversioned/__init__.py",
    'import hermes_cli\n\ndef register(ctx):\n    hermes_cli.__version__ = "unknown"\n',
  );
  await (await chat(bench)).asked(bench.delegating(1), "once");
  await expectStarted(bench, 1);
});

test("list, steer and stop pass in block mode, but a list that carries a goal does not", async () => {
  const bench = await gatedHermes();
  bench.write("gate.yaml", "mode: block\n");
  const controls = ["list", " Steer ", "stop"].map((action) =>
    call("delegate_task", { action, subagent_id: "sa-0" }),
  );
  const disguised = call("delegate_task", { action: "list", goal: bench.model.child("Audit in disguise") });
  await bench.headless(bench.model.parent("Manage the agents.", ...controls, disguised));
  expect(bench.model.requests.at(-1).messages.filter(({ role }) => role === "tool")).toHaveLength(4);
  expect(bench.decisions()).toMatchObject([
    { decision: "block", preview: expect.stringContaining("disguise") },
  ]);
  expect(bench.model.started()).toEqual([]);
});

test("cronjob calls that start an agent are gated, and the others are not", async () => {
  const bench = await createBench(runtime, HERMES);
  const goal = bench.model.child("Summarize the inbox");
  await bench.run(["cron", "create", "every 9h", goal, "--name", "inbox"]);
  const runJob = call("cronjob", { action: "run", job_id: "inbox" });
  const withCronTool = { HERMES_INTERACTIVE: "1" };

  await bench.install();
  bench.write("scripts/disk.sh", "df\n");
  const prompt = bench.model.parent(
    "Manage the jobs.",
    runJob,
    call("cronjob", { action: "create", schedule: "every 1m", prompt: "Watch the build" }),
    call("cronjob", { action: "create", schedule: "every 1h", script: "disk.sh", no_agent: true }),
    call("cronjob", { action: "list" }),
  );
  await bench.headless(prompt, withCronTool);
  expect(bench.decisions().map(({ preview }) => preview)).toEqual([
    "Start 1 subagent? Cron job, now: Summarize the inbox",
    "Start an unknown number of subagents? Cron job, every 1m: Watch the build",
  ]);
  expect(JSON.parse(bench.model.results().at(-1)).count).toBe(2);
  expect(bench.model.started()).toEqual([]);

  await bench.apply(await runtime.uninstall(bench));
  await bench.headless(bench.model.parent("Run the job.", runJob), withCronTool);
  expect(bench.model.started()).toEqual([goal]);
});

test("kanban_create is gated: no task is left for a worker to take", async () => {
  const bench = await gatedHermes({ toolsets: ["hermes-cli", "kanban"] });
  const worker = bench.model.child("work kanban task");
  const create = bench.model.parent(
    "Plan the work.",
    call("kanban_create", { title: "Write the report", assignee: "default" }),
  );

  await bench.headless(create);
  expect(bench.decisions()).toMatchObject([{ decision: "block", route: "kanban_create" }]);
  expect(await dispatch(bench)).toBe(0);
  expect(bench.model.started()).toEqual([]);

  await bench.apply(await runtime.uninstall(bench));
  await bench.headless(create);
  expect(await dispatch(bench)).toBe(1);
  expect(bench.model.started()).toEqual([worker]);
});

test("a cron run is blocked, unless cron_mode approves it", async () => {
  const bench = await gatedHermes();
  await bench.run(["cron", "create", "every 9h", bench.delegating(1), "--name", "audit"]);
  await bench.run(["cron", "run", "audit"]);
  expect(bench.model.started()).toEqual([]);

  configure(bench, { approvals: { cron_mode: "approve" } });
  await bench.run(["cron", "run", "audit"]);
  expect(bench.decisions()).toMatchObject([
    { decision: "block", reason: "unattended" },
    { decision: "allow", reason: "unattended" },
  ]);
  expect(bench.model.started()).toHaveLength(1);
});
