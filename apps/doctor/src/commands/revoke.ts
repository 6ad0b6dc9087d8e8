import { plural } from "@gate/core";
import { listGrants, openLedger, revokeGrants } from "@gate/node";
import { hanging, inert, paint, print } from "../output.js";
import { show } from "../plans.js";
import { findSubjects, forEachSubject, labelOf, type Selection } from "../subjects.js";

// Revoking only ever makes the gate stricter, so it needs no confirmation.
export function run(options: Selection & { session?: string }): Promise<number> {
  const { session } = options;
  return forEachSubject(findSubjects(options), async (subject) => {
    const { runtime, target } = subject;
    const ledger = openLedger(target.home);
    const grants = listGrants(ledger).filter((grant) => session === undefined || grant.session === session);
    revokeGrants(ledger, grants);

    const stoodInHost = session === undefined && runtime.always?.stands(target);
    const changes = session === undefined ? (runtime.always?.revoke(target) ?? []) : [];
    print(paint("bold", inert(labelOf(subject))), ...changes.flatMap(show));
    for (const change of changes) await change.apply();
    print(`  revoked ${plural(grants.length + (stoodInHost ? 1 : 0), "grant")}`);
    if (runtime.always)
      print(hanging("  ", 2, `Restart ${runtime.restart} to clear the answers that they hold in memory.`));
  });
}
