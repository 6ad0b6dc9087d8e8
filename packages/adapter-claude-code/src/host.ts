// The command hook. It decides whatever the mod has not taken on.
import { existsSync } from "node:fs";
import type { Host, HostEvent } from "@gate/core";
import { parseEvent } from "@gate/node";
import { newCallId, outcomeOf, releaseRejected, wasDecided } from "./host/calls.js";
import { eventSchema, isFromCopilot } from "./host/event.js";
import { placeOf } from "./host/place.js";
import { childrenOf } from "./host/routes.js";
import { hookSituation } from "./host/situation.js";

export interface Reply {
  hookSpecificOutput: {
    hookEventName: "PreToolUse";
    permissionDecision: "ask" | "deny";
    permissionDecisionReason: string;
  };
}

const IDLE: HostEvent = { kind: "idle" };

export const host: Host<Reply | undefined> = {
  // The permission dialog cuts a reason after ten rows.
  room: { length: 500 },

  async translate(input) {
    if (isFromCopilot(input)) return IDLE;
    const event = parseEvent(eventSchema, input);
    const { session_id: session } = event;
    const subject = "tool_use_id" in event ? event.tool_use_id : event.agent_id;
    if (process.env.DELEGATION_GATE_MOD_HAS?.split(" ").includes(subject)) return IDLE;

    const place = placeOf(process.env.CLAUDE_PROJECT_DIR, event.cwd);
    if (event.hook_event_name === "SubagentStart") {
      if (!event.agent_type || wasDecided(place.home, session)) return IDLE;
      return { kind: "escape", place, session, child: { goal: `${event.agent_type} agent ${subject}` } };
    }
    if (event.hook_event_name === "SubagentStop") {
      // Claude Code's own side conversations have no type.
      if (!event.agent_type) return IDLE;
      const { usageIn } = await import("./host/usage.js");
      const usage = { session, child: subject, ...(await usageIn(event.agent_transcript_path)) };
      // This outlives Claude Code, and must not bring back a profile that has since been removed.
      return existsSync(place.home) ? { kind: "usage", place, usage } : IDLE;
    }
    if (event.hook_event_name !== "PreToolUse") {
      const ended = outcomeOf(place.home, event);
      return ended ? { kind: "outcome", place, ...ended } : IDLE;
    }

    const wanted = await childrenOf(event, place);
    if (!wanted) return IDLE;
    if (event.transcript_path) releaseRejected(place.home, session, event.transcript_path);
    const nested = event.agent_id !== undefined;
    const route = event.tool_name;
    const request = { session, id: newCallId(subject, route), route, nested, ...wanted };
    return { kind: "request", place, request, situation: hookSituation(session, nested) };
  },

  // Silence, not `allow`, which would skip the prompts that the user's own rules call for.
  reply(verdict) {
    if (verdict.kind === "pass" || verdict.kind === "allow") return undefined;
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: verdict.kind === "ask" ? "ask" : "deny",
        permissionDecisionReason: verdict.kind === "ask" ? verdict.preview : verdict.message,
      },
    };
  },
};
