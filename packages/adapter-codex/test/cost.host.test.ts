import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { call, configText, configure, exec, gatedCodex, OLD_CODEX } from "./support.js";

const usage = (bench) => bench.events().filter(({ type }) => type === "usage");
const LOOK = call("collaboration.list_agents", {});
const WAIT = call("collaboration.wait_agent", { timeout_ms: 10_000 });
const fork = (task_name, message) => call("collaboration.spawn_agent", { task_name, message });

test("Codex enforces what tune sets, the guidance reaches the model, and uninstall leaves both", async () => {
  const bench = await gatedCodex();
  const { model, rehearsal } = bench;
  bench.write("gate.yaml", "unattended: allow\n");
  bench.write("AGENTS.md", "Hidden by the override.");
  bench.write("AGENTS.override.md", "Be brief.");
  const before = `\ufeff# Mine\nmodel_reasoning_effort = "high"\n${configText(bench)}`.replaceAll(
    "\n",
    "\r\n",
  );
  bench.write("config.toml", before);

  const { stdout } = await gateDoctor(bench, ["tune", "-r", "codex", "--yes", "--guidance"]);
  expect(stdout).toContain(
    "2 subagents of unlimited steps each, to any depth, with no time-out, at low effort",
  );
  expect(configText(bench)).toBe(
    before
      .replace("[agents]", '[agents]\r\ndefault_subagent_reasoning_effort = "low"')
      .replace("per_session = 16", "per_session = 2"),
  );
  expect(readFileSync(join(bench.home, "gate/backup/before-tune.config.toml"), "utf8")).toBe(before);

  const busy = () => new Promise(() => {});
  const goals = ["a", "b", "c"].map((name) => model.child(`Long job ${name}`, busy));
  await bench.headless(model.parent("Start three.", rehearsal.delegate(goals)));
  expect(model.started()).toHaveLength(2);
  expect(model.results().join()).toContain("agent thread limit reached");
  expect(JSON.stringify(model.requests[0])).toMatch(/Be brief\.\\nDelegation is expensive/);
  const sessions = join(bench.home, "sessions");
  const efforts = readdirSync(sessions, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => readFileSync(join(sessions, name), "utf8").match(/"effort":"(\w+)"/)[1]);
  expect(efforts.sort()).toEqual(["high", "low", "low"]);

  await bench.apply(await runtime.uninstall(bench));
  expect(await runtime.tune(bench)).toEqual([]);

  const home = join(bench.userHome, "never-used");
  expect(await runtime.tune({ ...bench, home })).toMatchObject([
    { edit: { after: "[agents]\nmax_concurrent_threads_per_session = 2\n" } },
  ]);
});

test("the preview and the log name the model that a child really gets, with its own tokens", async () => {
  const bench = await gatedCodex();
  const { model } = bench;
  bench.write("gate.yaml", "allowance: 2\n");
  configure(bench, ({ agents }) => Object.assign(agents, { default_subagent_model: "gpt-6.2-sol" }));
  const fresh = bench.rehearsal.delegate([model.child("Fork none")]);
  const forked = fork("all", model.child("Fork all", LOOK, LOOK));
  await exec(bench, model.parent("Fork twice.", fresh, WAIT, forked, WAIT));

  const modelOf = (goal) =>
    model.requests.find(({ messages }) => messages.at(-1).content?.endsWith(goal)).model;
  const models = ["Fork none", "Fork all"].map(modelOf);
  expect(models[0]).toBe("gpt-6.2-sol");
  expect(bench.decisions().map(({ preview }) => preview.match(/ on ([\w.-]+)/)[1])).toEqual(models);
  const { session } = bench.decisions()[0];
  await expect
    .poll(() => usage(bench).sort((a, b) => a.tokens - b.tokens))
    .toMatchObject([
      { session, model: models[0], tokens: TOKENS_PER_REPLY },
      { session, model: models[1], tokens: 3 * TOKENS_PER_REPLY },
    ]);
});

test("on 0.172.0 a woken child's tokens add up, and without a transcript they are unknown", async () => {
  const bench = await gatedCodex(OLD_CODEX);
  const { model } = bench;
  bench.write("gate.yaml", "allowance: 2\n");
  const wake = call("collaboration.followup_task", { target: "a", message: model.child("Go on", LOOK) });
  await exec(bench, model.parent("Wake it.", fork("a", model.child("Begin")), WAIT, wake, WAIT));
  await expect.poll(() => usage(bench)).toMatchObject([{}, { tokens: 3 * TOKENS_PER_REPLY }]);
  expect(usage(bench)[1].child).toBe(usage(bench)[0].child);

  const unrecorded = bench.rehearsal.delegate([model.child("Leave no trace")]);
  await exec(bench, model.parent("Once more.", unrecorded, WAIT), ["--ephemeral"]);
  await expect.poll(() => usage(bench)[2]).toMatchObject({ tokens: "unknown" });
});
