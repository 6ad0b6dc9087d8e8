import { tokensOf } from "../tokens.js";
import type { Engine, TurnEnd } from "./engine.js";
import { runCore } from "./ports.js";

/** Each is named by its first turn here, so that a total from before a restart is not replaced. */
const totals = new Map<string | undefined, { child: string; tokens: number }>();

/** A turn is one run of a child, and a child that is woken has several. */
export async function recordUsage($: Engine, { agentId, turnId, usage }: TurnEnd): Promise<void> {
  const total = totals.get(agentId) ?? { child: `${agentId} ${turnId}`, tokens: 0 };
  total.tokens += usage ? tokensOf(usage) : 0;
  totals.set(agentId, total);
  const session = await $.session.id();
  // Claude Code takes a child for still running until this has ended.
  await runCore($, { step: "usage", session, model: usage?.model, ...total }, { detached: true });
}
