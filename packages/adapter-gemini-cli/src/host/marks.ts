// The hook's half of policies/gate.toml: it marks a call's arguments, and the rules there match the marks.
import { BUILT_IN_AGENTS } from "../facts.js";
import type { Input } from "./event.js";

/** Carries a question's id, since Gemini CLI's events have no call id. */
export const ID_KEY = "gate_call";
const UNNAMED_AGENT = "\u2063";

/** Arguments that gate's rules do not match, which leaves the call to the user's rules. */
export function cleared(input: Input): Input {
  return { ...unmarked(input), _gate_cleared: true };
}

/** Arguments on which gate's rules ask, unless a grant that Gemini CLI keeps answers first. */
export function questioned(input: Input, id: string): Input {
  const mark = BUILT_IN_AGENTS.includes(input.agent_name) ? "" : UNNAMED_AGENT;
  return { ...unmarked(input), prompt: input.prompt + mark, [ID_KEY]: id };
}

/** The model can write any key, so nothing that looks like a mark is taken from it. */
function unmarked(input: Input): Input {
  const kept = Object.entries(input).filter(([key]) => !key.startsWith("_") && key !== ID_KEY);
  return { ...Object.fromEntries(kept), agent_name: input.agent_name, prompt: input.prompt };
}
