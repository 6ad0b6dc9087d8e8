import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type Host, type HostEvent, MODE_VARIABLE, type Place } from "@gate/core";
import { inventCallId, parseEvent, userHomeOf } from "@gate/node";
import * as v from "valibot";
import { homeOf } from "./home.js";
import { awaitAnswers, settleAnswers } from "./host/answers.js";
import { argsSchema, eventSchema, type Stop, stopSchema } from "./host/event.js";
import { rootSession } from "./host/lineage.js";
import { ROUTES } from "./host/routes.js";
import { situationOf } from "./host/situation.js";

/** The flat form. Under `preToolUse` Copilot ignores one that is wrapped in `hookSpecificOutput`. */
export interface Reply {
  permissionDecision: "deny" | "ask";
  permissionDecisionReason: string;
}

export const host: Host<Reply | undefined> = {
  room: { length: 600 },

  async translate(input) {
    if (v.is(stopSchema, input)) return usageOf(input);
    const event = parseEvent(eventSchema, input);
    const childrenOf = ROUTES.get(event.toolName);
    if (!childrenOf) return { kind: "idle" };
    const place = placeOf(event.cwd);
    const { home } = place;
    const session = rootSession(home, event);

    if (event.toolResult !== undefined) {
      await awaitAnswers(home, session);
      return { kind: "idle" };
    }

    settleAnswers(home, session);
    const children = childrenOf(parseEvent(argsSchema, event).toolArgs);
    const nested = Boolean(event.parentAgentId);
    return {
      kind: "request",
      place,
      request: { session, id: inventCallId(), route: event.toolName, nested, ...children },
      situation: await situationOf(home, session, process.env.GATE_HOST_PID),
    };
  },

  reply(verdict) {
    if (verdict.kind === "block")
      return { permissionDecision: "deny", permissionDecisionReason: verdict.message };
    if (verdict.kind !== "ask") return undefined;
    // Copilot's events have no call id, so the question carries one by which its answer is found.
    return {
      permissionDecision: "ask",
      permissionDecisionReason: `${verdict.preview}\n(gate ${verdict.request.id})`,
    };
  },
};

function placeOf(cwd: string): Place {
  const { env } = process;
  return { home: homeOf({ env, userHome: userHomeOf(env), cwd }), cwd, mode: env[MODE_VARIABLE] };
}

async function usageOf({ transcriptPath, agentId: child, timestamp, cwd }: Stop): Promise<HostEvent> {
  const { usageIn } = await import("./host/usage.js");
  const session = basename(dirname(transcriptPath));
  const usage = { session, child, ...(await usageIn(transcriptPath, child, timestamp)) };
  const place = placeOf(cwd);
  // This outlives Copilot, and must not bring back a profile that has since been removed.
  return existsSync(place.home) ? { kind: "usage", place, usage } : { kind: "idle" };
}
