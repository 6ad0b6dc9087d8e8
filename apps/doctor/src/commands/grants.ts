import { describeGrant, listGrants, openLedger } from "@gate/node";
import { inert, localTime, paint, print, table } from "../output.js";
import { findSubjects, forEachSubject, labelOf, type Selection } from "../subjects.js";

export function run(options: Selection): Promise<number> {
  return forEachSubject(findSubjects(options), (subject) => {
    const { runtime, target } = subject;
    const rows = [
      ...(runtime.always?.stands(target)
        ? [["always", `${describeGrant("always")}, stored by ${runtime.id}`]]
        : []),
      ...listGrants(openLedger(target.home)).map(({ grant, session = "always", at }) => [
        session,
        describeGrant(grant) + (at ? `, since ${localTime(at)}` : ""),
      ]),
    ];
    print(
      paint("bold", inert(labelOf(subject))),
      ...(rows.length > 0 ? table(rows) : ["  no stored grants"]),
    );
    if (runtime.always)
      print(
        paint(
          "dim",
          `  A "session" answer at the prompt lives in ${runtime.id}'s memory, and cannot be listed.`,
        ),
      );
  });
}
