import type { Answer, Gate, Question } from "@gate/core";
import type { RunState, RunToolApprovalItem } from "@openai/agents";
import { callKey, notesOf } from "./host/notes.js";
import { type GateAgentsSettings, gatedTool } from "./host/tool.js";
import type { AnyAgent, AsTool, ToolOptions } from "./host/types.js";

export type { GateAgentsSettings };

/** One of gate's questions, on which a run has paused. */
export interface PausedQuestion extends Question {
  /** The run's own interruption for this call. */
  item: RunToolApprovalItem;
  /** Approves or rejects the call in the run's state. Anything but one of the three words for yes is a no. */
  answer(answer: Answer): void;
}

/** What `gateAgents` returns. */
export interface GatedAgents {
  /** `agent.asTool(options)`, behind the gate. A refusal is the tool's result. */
  asTool: AsTool;
  /** Gate's questions among a paused run's interruptions. Answer each, and run the state again. */
  questions<Context>(state: RunState<Context, AnyAgent>): PausedQuestion[];
}

/** Takes agents that are used as tools through a gate. */
export function gateAgents<Context = unknown>(
  gate: Gate,
  settings: GateAgentsSettings<Context> = {},
): GatedAgents {
  if (typeof gate?.authorize !== "function")
    throw new TypeError("gate: gateAgents needs the result of createGate");

  return {
    asTool: ((agent: AnyAgent, options?: ToolOptions) => gatedTool(gate, settings, agent, options)) as AsTool,

    questions(state) {
      const { calls } = notesOf(state._context);
      return state.getInterruptions().flatMap((item) => {
        if (item.rawItem.type !== "function_call") return [];
        const key = callKey(item.rawItem.name, item.rawItem.callId, item.rawItem.arguments);
        const note = calls[key];
        if (note?.verdict.kind !== "ask") return [];
        const question = note.verdict;
        const answer = (answer: Answer) => {
          // A yes is recorded when the child is about to start, by whichever process resumes the run.
          if (["once", "session", "always"].includes(answer)) {
            note.answer = answer;
            return state.approve(item);
          }
          const refusal = gate.answer(question, "deny");
          delete calls[key];
          state.reject(item, { message: refusal.kind === "block" ? refusal.message : undefined });
        };
        return [{ ...question, item, answer }];
      });
    },
  };
}
