import { type Host, type HostEvent, MODE_VARIABLE } from "@gate/core";
import { inventCallId, parseEvent, settleFromTranscript } from "@gate/node";
import { TOOL } from "./facts.js";
import { ownHome } from "./home.js";
import { outcomeOf } from "./host/answers.js";
import { eventSchema, type Input, inputSchema } from "./host/event.js";
import { cleared, ID_KEY, questioned } from "./host/marks.js";
import { situationOf } from "./host/situation.js";

/** There is no `decision: "ask"`: the policy asks, and that word would keep a session grant from sticking. */
type Reply =
  | { decision: "deny"; reason: string }
  | { systemMessage?: string; hookSpecificOutput: { hookEventName: "BeforeTool"; tool_input: Input } };

const inputOf = new WeakMap<HostEvent, Input>();

export const host: Host<Reply | undefined> = {
  room: { length: 600 },

  async translate(raw) {
    const event = parseEvent(eventSchema, raw);
    if (event.tool_name !== TOOL) return { kind: "idle" };
    const input = parseEvent(inputSchema, event).tool_input;
    const { env } = process;
    const { cwd, session_id: session, transcript_path: path } = event;
    const home = ownHome(cwd);
    const place = { home, cwd, mode: env[MODE_VARIABLE] };

    if (event.hook_event_name === "AfterTool") {
      const id = input[ID_KEY];
      if (typeof id !== "string") return { kind: "idle" };
      return { kind: "outcome", place, call: { session, id }, outcome: "started" };
    }

    if (path) settleFromTranscript({ home, session, path }, outcomeOf);
    const children = [{ goal: `${input.agent_name}: ${input.prompt}`, brief: input.prompt }];
    const request = { session, id: inventCallId(), route: TOOL, count: 1, children };
    const translated: HostEvent = {
      kind: "request",
      place,
      request,
      situation: await situationOf(home, env),
    };
    inputOf.set(translated, input);
    return translated;
  },

  reply(verdict, { event }) {
    if (verdict.kind === "block") return { decision: "deny", reason: verdict.message };
    const input = event && inputOf.get(event);
    if (event?.kind !== "request" || !input) return undefined;
    // Gemini CLI applies its own "always", since its settings can switch that off.
    const leftToHost = verdict.kind === "allow" && verdict.reason === "grant" && event.situation.hostGrant;
    const tool_input =
      verdict.kind === "ask" || leftToHost ? questioned(input, event.request.id) : cleared(input);
    return {
      ...(verdict.kind === "ask" && { systemMessage: verdict.preview }),
      hookSpecificOutput: { hookEventName: "BeforeTool", tool_input },
    };
  },
};
