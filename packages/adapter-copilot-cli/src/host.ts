import { type Host, MODE_VARIABLE } from "@gate/core";
import { inventCallId, parseEvent } from "@gate/node";
import { homeOf } from "./home.js";
import { awaitAnswers, settleAnswers } from "./host/answers.js";
import { argsSchema, eventSchema } from "./host/event.js";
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
    const event = parseEvent(eventSchema, input);
    const childrenOf = ROUTES.get(event.toolName);
    if (!childrenOf) return { kind: "idle" };
    const { env } = process;
    const userHome = env.HOME || process.getBuiltinModule("node:os").homedir();
    const home = homeOf({ env, userHome, cwd: event.cwd });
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
      place: { home, cwd: event.cwd, mode: env[MODE_VARIABLE] },
      request: { session, id: inventCallId(), route: event.toolName, nested, ...children },
      situation: situationOf(home, session, env.GATE_HOST_PID),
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
