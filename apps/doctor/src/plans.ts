// Shows changes, gets a yes for them, and makes them.
import type { Change } from "@gate/core";
import { structuredPatch } from "diff";
import { inert, paint, print } from "./output.js";
import { hasTerminal, requireYes } from "./questions.js";
import { forEachSubject, labelOf, type Subject } from "./subjects.js";

export interface Consent {
  yes?: boolean;
  dryRun?: boolean;
}

export interface Outcome {
  status: number;
  /** The profiles that are now as planned, and those of them that had to change. */
  done: Subject[];
  changed: Subject[];
}

export async function carryOut(
  subjects: Subject[],
  plan: (subject: Subject) => Promise<Change[]>,
  consent: Consent,
): Promise<Outcome> {
  const plans = new Map<Subject, Change[]>();
  const planning = await forEachSubject(subjects, async (subject) => {
    const changes = await plan(subject);
    plans.set(subject, changes);
    print(
      paint("bold", inert(labelOf(subject))),
      ...(changes.length > 0 ? changes.flatMap(show) : ["  nothing to change"]),
      "",
    );
  });

  const outcome: Outcome = { status: planning, done: [], changed: [] };
  if (consent.dryRun) return outcome;
  if (!consent.yes && [...plans.values()].some((changes) => changes.length > 0)) {
    if (!hasTerminal())
      throw new Error("Nothing was changed. There is no terminal to confirm in, so add --yes.");
    await requireYes("Make these changes?", true);
  }
  const applying = await forEachSubject([...plans.keys()], async (subject) => {
    const changes = plans.get(subject) ?? [];
    for (const change of changes) await change.apply();
    outcome.done.push(subject);
    if (changes.length > 0) outcome.changed.push(subject);
  });
  return { ...outcome, status: Math.max(planning, applying) };
}

export function restartNotice(changed: Subject[]): string[] {
  const programs = new Set(changed.map(({ runtime }) => runtime.restart));
  return programs.size > 0 ? [`Restart ${[...programs].join(", and ")}, for this to take effect.`] : [];
}

export function show({ summary, edit }: Change): string[] {
  if (!edit) return [`  ${inert(summary)}`];
  // No context lines, since the neighbours in a config can be credentials.
  const { hunks } = structuredPatch("", "", edit.before, edit.after, "", "", { context: 0 });
  const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));
  return [
    `  ${inert(`${summary}: ${edit.path}`)}`,
    ...lines.map(
      (line) =>
        `    ${paint(line.startsWith("+") ? "green" : "red", inert(`${line[0]} ${line.slice(1)}`).trimEnd())}`,
    ),
  ];
}
