import { examineAll } from "../examine.js";
import { setGuidance } from "../guidance.js";
import { print, table } from "../output.js";
import { type Consent, carryOut, restartNotice } from "../plans.js";
import { findSubjects, labelOf, type Selection, withVersions } from "../subjects.js";

export async function run(options: Selection & Consent & { guidance?: boolean }): Promise<number> {
  const { guidance } = options;
  const subjects = await withVersions(findSubjects(options));
  const { status, done, changed } = await carryOut(
    subjects,
    async (subject) => {
      const { runtime, target } = subject;
      if (guidance === false) return setGuidance(subject, false);
      if (!runtime.tune) throw new Error(`gate does not tune ${runtime.support.name}`);
      return [...(await runtime.tune(target)), ...(guidance ? setGuidance(subject, true) : [])];
    },
    options,
  );
  const exposures = (await examineAll(done, { quick: true })).flatMap((report) =>
    report.checks.filter(({ id }) => id === "exposure").map(({ message }) => [labelOf(report), message]),
  );
  for (const line of [...table(exposures), ...restartNotice(changed)]) print(line);
  return status;
}
