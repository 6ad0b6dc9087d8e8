import { createGate, messageOf, type Place, period, plural } from "@gate/core";
import { describeGrant, parseGrant } from "./grants.js";
import { openLedger } from "./ledger.js";
import { loadPolicy } from "./load-policy.js";

/** The chat in which a person typed `/gate`. */
export interface Chat {
  place: Place;
  /** Absent before the chat's first message. */
  session?: string;
  /** For a host that keeps grants itself. */
  host?: { granted: boolean; grantAlways(): Promise<void>; revoke(): Promise<void> };
}

const USAGE = "Usage: /gate [status], /gate allow N|session|always, /gate revoke";

/** Runs `/gate ...` for a person who has no terminal, and returns what to tell them. */
export async function runChatCommand(text: string, { place, session, host }: Chat): Promise<string> {
  const [verb = "status", ...rest] = text.toLowerCase().split(/\s+/).filter(Boolean);
  try {
    const store = openLedger(place.home);
    if (verb === "revoke" && rest.length === 0) {
      const gate = createGate({ store });
      gate.revoke();
      if (session) gate.revoke(session);
      await host?.revoke();
      return `Revoked "always" and this session's grants.`;
    }

    const { policy } = await loadPolicy(place);
    const gate = createGate({ policy, store });
    const { counted, more, granted, locked } = gate.standing(session ?? "");
    if (verb !== "status" && (verb !== "allow" || rest.length !== 1)) return USAGE;
    if (locked || policy.mode === "block") return "This session is in block mode, which no grant lifts.";

    if (verb === "status") {
      const limit = policy.ceiling === "off" ? "" : `, of a ceiling of ${policy.ceiling}`;
      return [
        `${plural(counted.ceiling, "subagent")} ${period(policy)}${limit}.`,
        granted || host?.granted ? "A grant stands, so gate asks only at a limit." : "Gate asks first.",
        ...(policy.allowance > 0 ? [`The allowance is ${policy.allowance}.`] : []),
        ...(more > 0 ? [`${describeGrant(more)} may start unasked.`] : []),
      ].join(" ");
    }

    const grant = parseGrant(rest.join(""));
    if (grant !== "always" && !session) return "This chat has no session yet. Send a message first.";
    if (grant === "always" && host) await host.grantAlways();
    else gate.grant(grant, session);
    return `Allowed ${describeGrant(grant)}.`;
  } catch (error) {
    return messageOf(error);
  }
}
