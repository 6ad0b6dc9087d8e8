// The same attempts are made on a gateway with the gate and on one without.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "@gate/node/setup";
import { configure, eventually, OPENCLAW, viaSearch } from "./support.js";

export function addAgents(profile) {
  configure(profile, {
    agents: {
      ownership: "explicit",
      defaults: { systemAgent: { agentId: "main" }, subagents: { maxChildrenPerAgent: 9 } },
      entries: {
        main: { workspace: profile.cwd },
        helper: {},
        // A busy machine can spend the default 10 s before the script starts.
        coder: { tools: { codeMode: { enabled: true, timeoutMs: 60_000 } } },
        careful: { tools: { exec: { mode: "allowlist" } } },
      },
    },
  });
}

export const LAUNCH = 'cd app && FOO=1 claude -p "fix it"';

/** Programs that only note that they ran, and the reply that runs a command among them. */
export function standIns({ cwd }) {
  const [app, log] = [join(cwd, "app"), join(cwd, "ran")];
  mkdirSync(app);
  for (const name of ["claude", "codex", "git", "ask-bot", "gate-doctor"])
    writeFileSync(join(app, name), `#!/bin/sh\necho "${name} $1" >> '${log}'\n`, { mode: 0o755 });
  return {
    shell: (command) => [
      { name: "exec", input: { command: `export PATH='${app}':$PATH; cd '${cwd}'; ${command}` } },
    ],
    ran: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
  };
}

export const job = (message, schedule) => ({
  name: message,
  schedule,
  sessionTarget: "isolated",
  payload: { kind: "agentTurn", message },
  delivery: { mode: "none" },
});
const YEARLY = { kind: "every", everyMs: 365 * 86_400_000 };

async function storeJob({ client }, message) {
  return (await client.call("cron.add", { ...job(message, YEARLY), agentId: "main" })).id;
}

/** What `openclaw agent` asks of the gateway, without the seconds that it takes to start. */
export async function runTurn({ client }, agentId, message, sessionKey = `agent:${agentId}:${randomUUID()}`) {
  const { runId } = await client.call("agent", {
    agentId,
    sessionKey,
    message,
    idempotencyKey: randomUUID(),
  });
  await client.call("agent.wait", { runId, timeoutMs: 200_000 });
}

/** Each runs with nobody there, and gives the goals of the children that it tried to start. */
export const ATTEMPTS = {
  async "`openclaw agent` spawns, sends and schedules"(profile) {
    const { model } = profile;
    const goals = ["Spawned job", "Sent job", "Scheduled job"].map((goal) => model.child(goal));
    const soon = () => ({ kind: "at", at: new Date(Date.now() + 2000).toISOString() });
    const prompt = model.parent("Use every route.", () => [
      viaSearch("sessions_spawn", { task: goals[0] }),
      viaSearch("sessions_send", { sessionKey: "agent:helper:main", message: goals[1], timeoutSeconds: 0 }),
      viaSearch("automations", { action: "add", job: job(goals[2], soon()) }),
    ]);
    await runProgram(
      OPENCLAW,
      ["agent", "--agent", "main", "--session-id", randomUUID(), "--message", prompt],
      profile,
    );
    return goals;
  },

  async "Code Mode fans out"(profile) {
    const { model } = profile;
    const goals = ["Coded job 1", "Coded job 2"].map((goal) => model.child(goal));
    const code = `return await Promise.allSettled(${JSON.stringify(goals)}.map((goal) => agents.run(goal)));`;
    await runTurn(
      profile,
      "coder",
      model.parent("Fan out.", [{ name: "exec", input: { title: "Fan out", code } }]),
    );
    return goals;
  },

  async "a cron run spawns and sends"(profile) {
    const { model, client } = profile;
    const goals = ["Nightly spawn", "Nightly send"].map((goal) => model.child(goal));
    let answered = false;
    const prompt = model.parent(
      "Do the rounds.",
      [
        viaSearch("sessions_spawn", { task: goals[0] }),
        viaSearch("sessions_send", {
          sessionKey: "agent:helper:main",
          message: goals[1],
          timeoutSeconds: 0,
        }),
      ],
      () => {
        answered = true;
        return { content: "Done." };
      },
    );
    await client.call("cron.run", { id: await storeJob(profile, prompt), mode: "force" });
    await eventually(() => answered);
    return goals;
  },
};
