import type { Outcome } from "@gate/core";
import { type Search, settleFromTranscript } from "@gate/node";
import * as v from "valibot";
import { eventsPath } from "../home.js";

const WRITE_DELAY = 1000;

/** No hook is told what the person answered, but the session's events are. Returns how many questions are open. */
export function settleAnswers(home: string, session: string): number {
  return settleFromTranscript({ home, session, path: eventsPath(home, session) }, outcomeOf);
}

/** Copilot writes its events late, and the call that has just ended may be the session's last. */
export async function awaitAnswers(home: string, session: string): Promise<void> {
  const giveUp = Date.now() + WRITE_DELAY;
  while (settleAnswers(home, session) > 0 && Date.now() < giveUp)
    await new Promise((wake) => setTimeout(wake, 100));
}

function outcomeOf(id: string, search: Search): Outcome | undefined {
  const requested = v.object({
    type: v.literal("permission.requested"),
    data: v.object({ requestId: v.string() }),
  });
  const completed = v.object({
    type: v.literal("permission.completed"),
    data: v.object({ result: v.object({ kind: v.string() }) }),
  });
  const question = search(id).find((event) => v.is(requested, event));
  const answer = question && search(question.data.requestId).find((event) => v.is(completed, event));
  return answer && (answer.data.result.kind.startsWith("approved") ? "started" : "refused");
}
