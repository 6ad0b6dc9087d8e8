import { createGate, type Grant, plural } from "@gate/core";
import type { Ledger } from "./ledger.js";

/** A grant that stands, with its session and time. */
export interface StoredGrant {
  grant: Grant;
  session?: string;
  at?: number;
}

const MOST_GRANTED = 10_000;

/** Reads `3`, `session` or `always` as a person types it. */
export function parseGrant(text: string): Grant {
  const word = text.trim().toLowerCase();
  if (word === "session" || word === "always") return word;
  if (/^[1-9]\d*$/.test(word) && Number(word) <= MOST_GRANTED) return Number(word);
  throw new Error(`Expected "session", "always" or a number of subagents from 1 to ${MOST_GRANTED}.`);
}

/** What a grant allows, in words. */
export function describeGrant(grant: Grant): string {
  if (grant === "always") return "subagents in every session";
  return grant === "session" ? "subagents for the rest of the session" : plural(grant, "more subagent");
}

/** The grants that stand in a ledger. */
export function listGrants(ledger: Ledger): StoredGrant[] {
  return ledger
    .grantees()
    .flatMap(({ granted, more, grant }): StoredGrant[] => [
      ...(granted ? [{ grant: grant?.session === undefined ? "always" : "session", ...grant } as const] : []),
      ...(more > 0 ? [{ grant: more, ...grant }] : []),
    ]);
}

/** Takes these grants back. */
export function revokeGrants(ledger: Ledger, grants: readonly StoredGrant[]): void {
  const gate = createGate({ store: ledger });
  for (const session of new Set(grants.map((grant) => grant.session))) gate.revoke(session);
}
