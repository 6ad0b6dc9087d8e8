// The checks that are the same on every runtime.
import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { type Check, DAY, MODE_VARIABLE, messageOf, type Policy, plural } from "@gate/core";
import { listGrants, loadPolicy, openLedger, stateFolder } from "@gate/node";
import { fail, pass, warn } from "@gate/node/setup";
import { placeOf, type Subject } from "./subjects.js";

export async function policyChecks(subject: Subject): Promise<{ policy?: Policy; checks: Check[] }> {
  try {
    const { policy, warnings, ignored } = await loadPolicy(await placeOf(subject));
    const checks = [
      ...warnings.map((warning) => warn("policy", warning, `set ${MODE_VARIABLE} to approve or block`)),
      ...ignored.map(({ source, key, value }) =>
        warn(
          "policy",
          `${key}: ${value} from ${source} is ignored, since it may only tighten`,
          "remove it, or loosen the profile's gate.yaml",
        ),
      ),
    ];
    return { policy, checks: checks.length > 0 ? checks : [pass("policy", "the policy is valid")] };
  } catch (error) {
    return {
      checks: [fail("policy", messageOf(error), "mend the file; until then every delegation is blocked")],
    };
  }
}

export function recordChecks({ runtime, target }: Subject): { always: boolean; checks: Check[] } {
  const folder = stateFolder(target.home);
  let always = false;
  try {
    const ledger = openLedger(target.home);
    for (const path of [existsSync(folder) ? folder : target.home, join(folder, "daily.jsonl")].filter(
      existsSync,
    )) {
      accessSync(path, constants.W_OK);
    }
    const grants = listGrants(ledger);
    always = grants.some(({ grant }) => grant === "always");
    const sessions = new Set(grants.flatMap(({ session }) => session ?? [])).size;
    let escapes = 0;
    for (const { type } of ledger.history(Date.now() - 7 * DAY)) if (type === "escape") escapes++;
    always ||= hostAlways({ runtime, target });
    return {
      always,
      checks: [
        pass("ledger", "the ledger can be read and written"),
        pass(
          "grants",
          `"always" is ${always ? "" : "not "}stored, and ${plural(sessions, "session holds", "sessions hold")} a grant`,
        ),
        escapes > 0
          ? warn(
              "escapes",
              `${plural(escapes, "subagent")} started without a decision in the last week`,
              "gate-doctor log",
            )
          : pass("escapes", "no subagent is known to have started without a decision in the last week"),
      ],
    };
  } catch (error) {
    return {
      always,
      checks: [
        fail(
          "ledger",
          `every delegation is blocked: ${messageOf(error)}`,
          `mend ${folder}, or move it aside`,
        ),
      ],
    };
  }
}

function hostAlways({ runtime, target }: Subject): boolean {
  try {
    return runtime.always?.stands(target) ?? false;
  } catch {
    // The adapter's own checks report a config that cannot be read.
    return false;
  }
}
