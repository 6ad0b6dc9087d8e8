import { type Child, shorten } from "@gate/core";

/** A child as Claude Code describes it, to the hook or to the mod. */
export interface Spawn {
  description?: string;
  prompt?: string;
  type?: string;
  model?: string;
  parentModel?: string;
}

const GOAL_LENGTH = 500;
// More than the hints read, and little enough for a whole fan-out to fit in one message to the core.
const BRIEF_LENGTH = 4000;
// Any other type may name a model in its definition, which gate does not see.
const INHERITING = ["general-purpose", "workflow-subagent", "teammate"];

export function childOf(spawn: Spawn): Child {
  const { description = "", prompt = "" } = spawn;
  // The description is only a label. The prompt is what the child will do.
  const goal = prompt.startsWith(description) ? prompt : [description, prompt].filter(Boolean).join(": ");
  return { goal: shorten(goal, GOAL_LENGTH), forked: spawn.type === "fork", ...modelOf(spawn) };
}

/** For a child whose prompt is all that it is given. */
export function briefedChild(spawn: Spawn): Child {
  return { ...childOf(spawn), brief: spawn.prompt?.slice(0, BRIEF_LENGTH) };
}

function modelOf({ type = "general-purpose", model, parentModel }: Spawn): Partial<Child> {
  const inherited = { model: parentModel, inherited: true };
  if (type === "fork") return inherited;
  const { CLAUDE_CODE_SUBAGENT_MODEL: usual, CLAUDE_CODE_SUBAGENT_MODEL_FORCE: forced } = process.env;
  const inherits = INHERITING.includes(type);
  const chosen = (forced === "1" && usual) || model || (inherits && (usual || "inherit"));
  if (chosen === "inherit") return inherited;
  return chosen ? { model: chosen } : {};
}
