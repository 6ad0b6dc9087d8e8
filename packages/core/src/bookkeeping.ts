// What a gate records and reads back apart from its decisions.
import { readStanding, recordOutcome, sessionBook } from "./admit.js";
import type { Standing } from "./decide.js";
import type { Call, Grant, Outcome, Usage } from "./request.js";
import { shorten } from "./text.js";
import { type Grounds, isCount } from "./verdict.js";

/** These throw if the store does. */
export interface Bookkeeping {
  /** Records how a call ended, on a host that does not reveal the answer itself. */
  settle(call: Call, outcome: Outcome): void;
  /** Records what a child has used, for the log and for later previews. */
  meter(usage: Usage): void;
  /** Stores a yes. Only `always` needs no session. */
  grant(grant: Grant, session?: string): void;
  /** Takes back a session's grants or, with no session, `always`. */
  revoke(session?: string): void;
  /** A session's counts and grants. */
  standing(session: string): Standing;
}

export function keepBooks({ store, policy }: Grounds, now: () => number): Bookkeeping {
  return {
    settle({ session, id }, outcome) {
      recordOutcome(store, { session, id }, outcome);
      store.log({ type: "outcome", at: now(), session, id, outcome });
    },

    meter({ session, child, model, tokens }) {
      // A child that reached a model used something, so zero only means that the host did not say.
      const known = tokens !== "unknown" && isCount(tokens) && tokens > 0;
      if (known) store.append("profile", { type: "usage", child, tokens });
      store.log({
        type: "usage",
        at: now(),
        session,
        child,
        model: model && shorten(model, 80),
        tokens: known ? tokens : "unknown",
      });
    },

    grant(grant, session) {
      const at = now();
      if (grant === "always") {
        store.append("profile", { type: "grant", at });
        store.log({ type: "grant", at, grant });
        return;
      }
      if (session === undefined) throw new TypeError("only an `always` grant needs no session");
      if (grant !== "session" && !isCount(grant)) throw new RangeError(`cannot grant ${grant} children`);
      store.append(sessionBook(session), {
        type: "grant",
        at,
        session,
        more: grant === "session" ? undefined : grant,
      });
      store.log({ type: "grant", at, session, grant });
    },

    revoke(session) {
      store.append(session === undefined ? "profile" : sessionBook(session), { type: "revoke" });
      store.log({ type: "revoke", at: now(), session });
    },

    standing: (session) => readStanding(store, { session, id: "" }, policy, now()).standing,
  };
}
