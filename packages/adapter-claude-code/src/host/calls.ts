// Ties what Claude Code reports afterwards to the calls in the ledger.
import { writeFileSync } from "node:fs";
import type { Outcome } from "@gate/core";
import { inventCallId, notePath, openLedger, settleFromTranscript } from "@gate/node";
import * as v from "valibot";
import type { ToolEvent } from "./event.js";

const PAST_OWN_LIMIT = /^Concurrent subagent limit reached/;
const REJECTED = /^(User rejected tool use|Error: The user doesn't want to proceed)/;

/** The model's endpoint picks tool call ids, and may repeat them. */
export function newCallId(toolUseId: string, route: string): string {
  return `${toolUseId} ${route} ${Date.now()} ${inventCallId()}`;
}

/** What there is to record of a call that ran. That it ran means that the person, if asked, said yes. */
export function outcomeOf(home: string, { session_id: session, tool_use_id: toolUseId, error }: ToolEvent) {
  const claims = claimsOf(home, session).filter(({ id }) => id.startsWith(`${toolUseId} `));
  const outcome: Outcome = typeof error === "string" && PAST_OWN_LIMIT.test(error) ? "unused" : "started";
  const claim = claims.findLast(({ started }) => outcome === "unused" || started === undefined);
  return claim && { call: { session, id: claim.id }, outcome };
}

/** No hook runs when the person says no, so those questions are closed when the next call comes. */
export function releaseRejected(home: string, session: string, path: string): void {
  settleFromTranscript({ home, session, path }, (id, search) => {
    const [toolUseId, , askedAt] = id.split(" ");
    const rejection = v.object({ timestamp: v.string(), toolUseResult: v.string() });
    const rejected = search(`"tool_use_id":"${toolUseId}"`).some(
      (record) =>
        v.is(rejection, record) &&
        REJECTED.test(record.toolUseResult) &&
        Date.parse(record.timestamp) >= Number(askedAt),
    );
    return rejected ? "refused" : undefined;
  });
}

/**
 * Whether a decision accounts for a child that has started. The event names no call, so each child takes
 * one claim that no other has taken. A workflow's single claim covers any number.
 */
export function wasDecided(home: string, session: string): boolean {
  return claimsOf(home, session)
    .toReversed()
    .some(({ id }) => id.includes(" Workflow ") || create(notePath(home, `started ${session} ${id}`)));
}

function claimsOf(home: string, session: string) {
  return openLedger(home).read(`session:${session}`).claims;
}

/** False if another process was first. */
function create(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
