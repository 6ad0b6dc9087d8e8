import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FINISHED } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { openLedger } from "@gate/node";
import { expect, test } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { API_KEY, startChatServer, startGateway } from "./gateway.js";
import { ALWAYS, configure, expectStarted, gatedHermes, HERMES, readConfig } from "./support.js";

test("cron_mode lets a cron run through, and never a live chat later in the same gateway", async () => {
  const bench = await gatedHermes({ approvals: { cron_mode: "approve" } });
  const gateway = await startGateway(bench);
  expect(await gateway.run(bench.delegating(1), { choice: "once" })).toEqual([
    expect.stringContaining("Start 1 subagent"),
  ]);
  await expectStarted(bench, 1);

  // Running the job from a chat puts it in the gateway's process without waiting for the minute's tick.
  await bench.run(["cron", "create", "every 9h", bench.delegating(1), "--name", "audit"]);
  const runJob = bench.model.parent("Run the job.", [
    { name: "cronjob", input: { action: "run", job_id: "audit" } },
  ]);
  await gateway.run(runJob, { choice: "once" });
  await expectStarted(bench, 2);
  expect(bench.decisions().at(-1)).toMatchObject({ decision: "allow", reason: "unattended" });

  bench.write("gate.yaml", "unattended: allow\n");
  await gateway.run(bench.delegating(1), { choice: "deny" });
  expect(bench.decisions()).toHaveLength(4);
  expect(bench.decisions().at(-1).decision).not.toBe("allow");
  expect(bench.model.started()).toHaveLength(2);
});

test("gating one profile leaves the others untouched", async () => {
  const bench = await createBench(runtime, HERMES);
  configure(bench, {}, "profiles/work");
  const before = readFileSync(join(bench.home, "config.yaml"), "utf8");
  expect(await gateDoctor(bench, ["install", "hermes", "-p", "work", "--yes"])).toMatchObject({ status: 0 });
  expect(readFileSync(join(bench.home, "config.yaml"), "utf8")).toBe(before);

  await bench.run(["-p", "work", "-z", bench.delegating(1)]);
  expect(bench.model.results().join()).toContain("nobody is there");
  await bench.headless(bench.delegating(1));
  expect(bench.model.started()).toEqual(["Audit module 2"]);
  expect(existsSync(join(bench.home, "gate"))).toBe(false);
});

test("in a shared gateway each profile has its own policy, mode and grants", async () => {
  const bench = await gatedHermes({ gateway: { multiplex_profiles: true }, command_allowlist: [ALWAYS] });
  const files = { asks: {}, generous: { "gate.yaml": "allowance: 1\n" }, strict: {} };
  for (const [name, own] of Object.entries(files)) {
    configure(bench, { gateway: {}, command_allowlist: [] }, `profiles/${name}`);
    bench.write(
      `profiles/${name}/.env`,
      `API_SERVER_KEY=${API_KEY}\n${name === "strict" ? "DELEGATION_GATE_MODE=block\n" : ""}`,
    );
    for (const [path, text] of Object.entries(own)) bench.write(`profiles/${name}/${path}`, text);
    await bench.apply(await runtime.install({ ...bench, name, home: join(bench.home, "profiles", name) }));
  }
  bench.write(".env", "DELEGATION_GATE_MODE=block\n");
  const gateway = await startGateway(bench);

  const outcomes = {};
  for (const profile of ["strict", "default", "asks", "generous"]) {
    const questions = await gateway.run(bench.delegating(1), {
      profile: profile === "default" ? undefined : profile,
    });
    const home = profile === "default" ? bench.home : join(bench.home, "profiles", profile);
    const [{ decision, reason }] = openLedger(home).history();
    outcomes[profile] = `${decision} ${reason}, ${questions.length} asked`;
  }
  expect(outcomes).toEqual({
    strict: "block mode, 0 asked",
    default: "block mode, 0 asked",
    asks: "ask consent, 1 asked",
    generous: "allow allowance, 0 asked",
  });
  await expect.poll(() => bench.model.started()).toEqual(["Audit module 4"]);
});

test("in a chat, /gate grants to the sender's own session, and stores and revokes always", async () => {
  const bench = await gatedHermes();
  const irc = await startChatServer();
  await startGateway(bench, irc.env);

  await irc.say("ada", "/gate allow 2", "no session yet");
  await irc.say("ada", "Hello.", FINISHED);
  await irc.say("bo", "Hello.", FINISHED);
  await irc.say("ada", "/gate allow 2", "Allowed 2 more subagents");
  await irc.say("bo", bench.delegating(1), "Start 1 subagent");
  await irc.say("bo", "/deny", FINISHED);
  await irc.say("ada", bench.delegating(2), FINISHED);
  await expect.poll(() => bench.model.started().sort()).toEqual(["Audit module 2", "Audit module 3"]);

  await irc.say("bo", "/gate allow always", "Allowed subagents in every session");
  expect(readConfig(bench).command_allowlist).toEqual([ALWAYS]);
  await irc.say("bo", "/gate revoke", "Revoked");
  expect(readConfig(bench).command_allowlist ?? []).toEqual([]);
});
