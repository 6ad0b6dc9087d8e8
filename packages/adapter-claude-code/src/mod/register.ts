// The mod, which runs inside Claude Code. It puts the question, and leaves every decision to the core.
import { failure } from "@gate/core";
import { createDesk } from "./desk.js";
import type { Engine, On } from "./engine.js";
import { followMessages, isAgentTool } from "./messages.js";
import { recordUsage } from "./meter.js";
import { admitted, announce, answerLocally, checkNewcomer, newcomers } from "./newcomers.js";
import { callOf, portsOf, seesEveryRoute } from "./ports.js";
import { checkCommand, mayLaunch, refreshLaunchers } from "./shell.js";

const desk = createDesk();
const messages = followMessages();
/** The calls and children that the command hook must leave alone just now, each with its place in line. */
const taken = new Map<string, { order: number; loop?: string; skill?: string }>();
let lastSkill: { name: string; nested: boolean } | undefined;
let arrivals = 0;

export function register(on: On): void {
  on("tool.call", { tool: ["Agent", "Task", "Workflow", "Skill", "SendMessage"] }, async ($, call, next) => {
    const { tool, tool_use_id: id, agentId: loop, skill } = call;
    const order = ++arrivals;
    if (isAgentTool(tool)) messages.called(loop, id);
    else if (!(await seesEveryRoute($))) return next(call);
    try {
      return await takeOn($, id, { order, loop, skill }, () => next(call));
    } finally {
      messages.arrived(loop, id);
    }
  });

  on("agent.spawn", async ($, event, next) => {
    const { tool_use_id: id, parentAgentId: loop, workflow, resume } = event;
    if ((workflow || resume) && !(await seesEveryRoute($))) return next(event);
    const { description, prompt, model, parentModel, permissionMode } = event;
    const spawn = { description, prompt, model, parentModel, type: event.fork ? "fork" : event.subagentType };
    const route = workflow ? "Workflow" : resume ? "SendMessage" : "Agent";
    const call = { ...(await callOf($, id)), route, nested: loop !== undefined };
    const request = { step: "request", ...call, spawn, permissionMode } as const;
    const ports = portsOf($, next.signal);

    messages.arrived(loop, id);
    const verdict = await desk.admit(ports, {
      request,
      order: workflow?.agentIndex ?? taken.get(id)?.order ?? ++arrivals,
      run: workflow && `${id} ${workflow.runId}`,
      siblingsDue: () => route === "Agent" && id !== "" && messages.moreDue(loop),
    });
    if (verdict.kind === "block") return { deny: verdict.message };

    const spawned = announce(next(event));
    // Past one of its own limits, Claude Code throws.
    const started = await spawned.then(({ deny }) => deny === undefined).catch(() => false);
    if (!started) await ports.core({ step: "unused", session: request.session, id: request.id });
    return spawned;
  }).catch(async (_, event, next) => (next.called ? next(event) : { deny: broke(next.error) }));

  // Gate only tightens what the user's own rules say. 2.1.287 would drop the whole mod over the later `tool.run`.
  on("tool.check", { tool: ["Bash", "PowerShell", "Monitor"] }, async ($, call, next) => {
    const own = await next(call);
    if (own.decision === "deny") return own;
    const verdict = await checkCommand($, desk, call, next.signal);
    return verdict.kind === "block" ? { decision: "deny" as const, reason: verdict.message } : own;
  }).catch(async (_, call, next) =>
    mayLaunch(call.input.command) ? { decision: "deny", reason: broke(next.error) } : next(call),
  );

  on("turn.start", ($, turn, next) => {
    refreshLaunchers($);
    return next(turn);
  });

  // Unlike the hook's SubagentStop, this also follows a child that is interrupted or runs out of turns.
  on("turn.complete", async ($, turn, next) => {
    if (admitted.has(turn.agentId ?? "") && (await seesEveryRoute($)))
      $.session.waitUntil(recordUsage($, turn));
    return next(turn);
  });

  on("classic.SubagentStop", async ($, event, next) =>
    (await seesEveryRoute($)) ? takeOn($, event.agent_id, { order: 0 }, () => next(event)) : next(event),
  );

  on("skill.prompt", (_, event, next) => {
    // A built-in skill may fork with no frontmatter to say so.
    if (event.frontmatter?.context === "fork" || event.source === "built-in") {
      const nested = [...taken.values()].some(({ skill, loop }) => skill && loop !== undefined);
      lastSkill = { name: event.skill, nested };
    }
    return next(event);
  });

  on("classic.SubagentStart", async ($, event, next) => {
    const { agent_id: id, agent_type: type } = event;
    if (!type || !(await seesEveryRoute($))) return next(event);
    const prompt = lastSkill ? `Run the skill ${lastSkill.name}` : `Run a ${type} agent`;
    newcomers.set(id, { spawn: { prompt, type }, nested: lastSkill?.nested ?? false });
    return takeOn($, id, { order: 0 }, () => next(event));
  });

  on("turn.step", async function* ($, step, next) {
    const refusal = await checkNewcomer($, desk, step, next.signal);
    if (refusal) return yield* answerLocally(step, refusal);
    const end = messages.begin(step.agentId);
    let agentCalls = 0;
    try {
      const result = yield* next(step);
      agentCalls = result.toolUses.filter(({ name }) => isAgentTool(name)).length;
      return result;
    } finally {
      end(agentCalls);
    }
  }).catch(async function* (_, step, next) {
    const undecided = !next.called && newcomers.has(step.agentId ?? "");
    return yield* undecided ? answerLocally(step, broke(next.error)) : next(step);
  });
}

/** The hook stands down by id, not by session, so it takes over with the very next call if the mod goes. */
async function takeOn<T>(
  $: Engine,
  id: string,
  call: { order: number; loop?: string; skill?: string },
  run: () => Promise<T>,
) {
  taken.set(id, call);
  try {
    await $.env.set("DELEGATION_GATE_MOD_HAS", [...taken.keys()].join(" "));
    return await run();
  } finally {
    taken.delete(id);
    await $.env.set("DELEGATION_GATE_MOD_HAS", [...taken.keys()].join(" ") || undefined);
  }
}

function broke({ message }: { message?: string }): string {
  return failure(message ?? "its mod failed").message;
}
