import { existsSync } from "node:fs";
import { multiselect, select } from "@clack/prompts";
import { profilePolicyPath } from "@gate/node";
import { examineAll, hasFailed } from "../examine.js";
import { inert, print } from "../output.js";
import { type Consent, carryOut, restartNotice } from "../plans.js";
import { installPolicyFile } from "../policy-file.js";
import { answerTo, hasTerminal } from "../questions.js";
import { reportAsText } from "../report.js";
import { findSubjects, labelOf, type Selection, type Subject, withVersions } from "../subjects.js";
import { wholeNumber } from "../usage-error.js";

const SMALL_ALLOWANCE = 3;

export async function run(
  options: Selection & Consent & { allowance?: string },
  runtimes: string[],
): Promise<number> {
  const flagged = options.allowance === undefined ? undefined : wholeNumber("--allowance", options.allowance);
  const asks = hasTerminal() && !options.yes && !options.dryRun;
  const found = findSubjects(options, runtimes);
  const subjects = await withVersions(
    asks && runtimes.length === 0 && !options.runtime ? await choose(found) : found,
  );

  const isNew = ({ target }: Subject) => !existsSync(profilePolicyPath(target.home));
  const offered = flagged === undefined && asks && subjects.some(isNew) ? await offerAllowance() : undefined;
  const { status, done, changed } = await carryOut(
    subjects,
    async (subject) => [
      ...(await subject.runtime.install(subject.target)),
      ...installPolicyFile(subject.target.home, flagged ?? (isNew(subject) ? offered : undefined)),
    ],
    options,
  );
  if (done.length === 0) return status;

  const reports = await examineAll(done, { quick: true });
  print(...reportAsText(reports), ...restartNotice(changed).flatMap((notice) => ["", notice]));
  return reports.some(hasFailed) ? 1 : status;
}

function choose(found: Subject[]): Promise<Subject[]> {
  const options = found.map((subject) => ({
    value: subject,
    label: inert(labelOf(subject)),
    hint: inert(subject.target.home),
  }));
  return answerTo(multiselect({ message: "Which should gate guard?", options, initialValues: found }));
}

async function offerAllowance(): Promise<number | undefined> {
  const options = [
    { value: 0, label: "Ask every time" },
    { value: SMALL_ALLOWANCE, label: `Let ${SMALL_ALLOWANCE} subagents an hour start, then ask` },
  ];
  return (await answerTo(select({ message: "When should gate ask?", options }))) || undefined;
}
