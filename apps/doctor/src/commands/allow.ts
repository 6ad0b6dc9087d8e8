import { select } from "@clack/prompts";
import { createGate, DAY, type DecisionEvent, type Grant, messageOf, shorten } from "@gate/core";
import { describeGrant, loadPolicy, openLedger, parseGrant } from "@gate/node";
import { inert, localTime, print } from "../output.js";
import { show } from "../plans.js";
import { answerTo, hasTerminal, requireYes } from "../questions.js";
import { findSubjects, labelOf, placeOf, type Selection, type Subject } from "../subjects.js";
import { UsageError } from "../usage-error.js";

type Session = { subject: Subject; last: DecisionEvent & { at: number }; refused: boolean };

const SESSIONS_OFFERED = 8;

export async function run(options: Selection & { session?: string }, word: string): Promise<number> {
  const grant = grantFrom(word);
  if (grant === "always" && options.session)
    throw new UsageError('"always" is for a whole profile, so it takes no --session.');
  // There is no --yes, so that an agent's shell tool cannot give the answer in passing.
  if (!hasTerminal()) throw new Error("A grant needs a person at a terminal. Nothing was granted.");
  const subjects = findSubjects(options);
  await (grant === "always" ? allowAlways(subjects) : allowSession(subjects, grant, options.session));
  print(`Allowed ${describeGrant(grant)}. Nothing needs a restart.`);
  return 0;
}

async function allowAlways(subjects: Subject[]): Promise<void> {
  const grants = subjects.map(({ runtime, target }) => {
    if (runtime.always?.grant) return runtime.always.grant(target);
    if (runtime.always)
      throw new Error(`${runtime.id} stores "always" itself. Give that answer at its own prompt.`);
    const apply = async () => createGate({ store: openLedger(target.home) }).grant("always");
    return [{ summary: `store "always" for ${labelOf({ runtime, target })}`, apply }];
  });
  print(...grants.flat().flatMap(show));
  await requireYes(
    inert(`Allow ${describeGrant("always")} of ${subjects.map(labelOf).join(", ")}, up to the ceiling?`),
    false,
  );
  for (const change of grants.flat()) await change.apply();
}

async function allowSession(subjects: Subject[], grant: Grant, id: string | undefined): Promise<void> {
  const { subject, last } = await chooseSession(subjects.flatMap(recentSessions), id);
  const { policy } = await loadPolicy(await placeOf(subject));
  const gate = createGate({ policy, store: openLedger(subject.target.home) });
  if (policy.mode === "block" || gate.standing(last.session).locked || last.reason === "downgrade") {
    throw new Error("That session is in block mode, which no grant lifts. Nothing was granted.");
  }
  await requireYes(
    inert(`Allow ${describeGrant(grant)} in ${labelOf(subject)}, session ${shorten(last.session, 60)}?`),
    false,
  );
  gate.grant(grant, last.session);
}

async function chooseSession(sessions: Session[], id: string | undefined): Promise<Session> {
  if (id !== undefined) {
    const named = sessions.find(({ last }) => last.session === id);
    if (!named)
      throw new Error(`No session "${id}" has delegated in the last month. gate-doctor log lists them.`);
    return named;
  }
  const options = sessions
    .filter(({ refused }) => refused)
    .sort((a, b) => b.last.at - a.last.at)
    .slice(0, SESSIONS_OFFERED)
    .map((value) => ({
      value,
      label: inert(
        `${localTime(value.last.at)}  ${labelOf(value.subject)}  ${shorten(value.last.session, 40)}`,
      ),
      hint: shorten(value.last.preview, 100),
    }));
  if (options.length === 0)
    throw new Error("No session was refused in the last month. Name one with --session.");
  return answerTo(select({ message: "Which session?", options }));
}

function recentSessions(subject: Subject): Session[] {
  const sessions = new Map<string, Session>();
  for (const event of openLedger(subject.target.home).history(Date.now() - 30 * DAY)) {
    if (event.type !== "decision") continue;
    const refused = event.decision !== "allow" || (sessions.get(event.session)?.refused ?? false);
    sessions.set(event.session, { subject, last: event, refused });
  }
  return [...sessions.values()];
}

function grantFrom(word: string): Grant {
  try {
    return parseGrant(word);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
