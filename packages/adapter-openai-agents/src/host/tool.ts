import { ATTENDED, failure, type Gate, type Situation } from "@gate/core";
import type { RunContext } from "@openai/agents";
import { watchedTool } from "./child.js";
import { callKey, lineage, type Note, notesOf } from "./notes.js";
import { markGated, requestOf } from "./request.js";
import type { AnyAgent, Tool, ToolOptions } from "./types.js";

/** What `gateAgents` takes. */
export interface GateAgentsSettings<Context = unknown> {
  /** Puts each question as an interruption of the run, instead of through the gate's `ask`. */
  pause?: boolean;
  /** Names a run's conversation. By default, runs are one session if they share their context object. */
  session?(context: Context): string;
}

/** After `alwaysApprove` the SDK pauses for nothing, so it counts as a grant and the limits block. */
const PAST_PAUSING: Situation = { ...ATTENDED, canAsk: "no" };

export function gatedTool(
  gate: Gate,
  settings: GateAgentsSettings<never>,
  agent: AnyAgent,
  options: Partial<ToolOptions> = {},
): Tool {
  const { tool, start } = watchedTool(gate, agent, options);
  const describe = (run: RunContext, input: string) => {
    const own = () => (settings.session ? settings.session(run.context as never) : notesOf(run).session);
    return requestOf(agent, options, {
      route: tool.name,
      input,
      session: lineage.getStore()?.session ?? own(),
    });
  };

  async function conclude(run: RunContext, input: string, callId = "", note?: Note): Promise<Note> {
    const request = note?.request ?? describe(run, input);
    if (!settings.pause) return { request, verdict: await gate.authorize(request) };
    if (note?.verdict.kind === "block") return note;
    const isApproved = (callId: string) => run.isToolApproved({ toolName: tool.name, callId }) === true;
    if (note?.verdict.kind === "ask") {
      // Only `alwaysApprove` approves a call that was never made, and it cannot answer at a limit.
      const isAnswered = note.answer || !note.verdict.afresh || !isApproved(request.id);
      const answer = isApproved(callId) ? (note.answer ?? "once") : "deny";
      if (isAnswered) return { request, verdict: gate.resume(note.verdict, answer) };
    }
    // An allow is decided again, since the tool's own approval may have kept it waiting. It counts once.
    return { request, verdict: gate.decide(request, { ...PAST_PAUSING, hostGrant: isApproved(callId) }) };
  }

  const ownRule = tool.needsApproval;
  // The SDK parses the input for a rule only while the tool has its original `invoke`.
  const askOwnRule: typeof ownRule = async (run, input, callId) => {
    const { parameters, needsApproval } = options;
    const schema =
      typeof needsApproval === "function" && parameters && "~standard" in parameters && parameters;
    const parsed = schema ? await schema["~standard"].validate(input) : { value: input };
    return "value" in parsed ? ownRule(run, parsed.value as typeof input, callId) : true;
  };

  tool.needsApproval = async (run, parsed, callId) => {
    const isWanted = await askOwnRule(run, parsed, callId);
    if (!settings.pause) return isWanted;
    try {
      const input = JSON.stringify(parsed);
      const { calls } = notesOf(run);
      const key = callKey(tool.name, callId, input);
      if (!calls[key]) {
        const request = describe(run, input);
        calls[key] = { request, verdict: gate.decide(request, ATTENDED) };
      }
      return isWanted || calls[key].verdict.kind === "ask";
    } catch {
      // `invoke` meets the same fault, and refuses with its cause.
      return isWanted;
    }
  };

  tool.invoke = async (run, input, details) => {
    const notes = notesOf(run);
    const key = callKey(tool.name, details?.toolCall?.callId, input);
    // A note serves one invocation, so that a repeated id cannot reuse its yes.
    const note = notes.calls[key];
    delete notes.calls[key];
    let decided: Note;
    try {
      decided =
        note?.paused && details?.resumeState
          ? note
          : await conclude(run, input, details?.toolCall?.callId, note?.paused ? undefined : note);
    } catch (error) {
      return failure(error).message;
    }
    if (decided.verdict.kind === "block") return decided.verdict.message;
    const { output, paused } = await start(decided.request, notes, [run, input, details]);
    if (paused) notes.calls[key] = { ...decided, paused };
    return output;
  };

  return markGated(tool);
}
