import { tokensOf } from "../tokens.js";
import type { Engine, TurnEnd } from "./engine.js";
import { runCore } from "./ports.js";

/** A turn is one run of a child. Waking it counts as another child, here as in the decision. */
export async function recordUsage($: Engine, { agentId, turnId, usage }: TurnEnd): Promise<void> {
  await runCore($, {
    step: "usage",
    session: await $.session.id(),
    child: `${agentId} ${turnId}`,
    model: usage?.model,
    tokens: usage ? tokensOf(usage) : "unknown",
  });
}
