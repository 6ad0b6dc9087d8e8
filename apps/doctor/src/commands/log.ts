import { once } from "node:events";
import { type LogEvent, shorten } from "@gate/core";
import { describeGrant, openLedger } from "@gate/node";
import { inert, localTime, paint, print, table } from "../output.js";
import { createSpending, describeDay } from "../spending.js";
import { findSubjects, forEachSubject, labelOf, type Selection, type Subject } from "../subjects.js";
import { wholeNumber } from "../usage-error.js";

const DAYS_SHOWN = 14;

export async function run(options: Selection & { json?: boolean; lines: string }): Promise<number> {
  const lines = wholeNumber("--lines", options.lines);
  const subjects = findSubjects(options);
  return options.json
    ? printJson(subjects)
    : forEachSubject(subjects, (subject) => printText(subject, lines));
}

function printText(subject: Subject, lines: number): void {
  const spending = createSpending();
  let latest: LogEvent[] = [];
  for (const event of openLedger(subject.target.home).history()) {
    spending.add(event);
    if (event.type !== "outcome" && event.type !== "usage") latest.push(event);
    if (latest.length > 2 * lines) latest = latest.slice(latest.length - lines);
  }
  print(paint("bold", inert(labelOf(subject))));
  const days = spending.days().slice(-DAYS_SHOWN);
  const entries = latest
    .slice(Math.max(0, latest.length - lines))
    .map((event) => [localTime(event.at), ...describe(event, spending.resultOf)]);
  if (entries.length > 0) print(...table(entries), "");
  print(...(days.length === 0 ? ["  no delegation yet"] : table(days.flatMap(describeDay))));
}

function describe(event: LogEvent, resultOf: ReturnType<typeof createSpending>["resultOf"]): string[] {
  const session = "session" in event && event.session ? shorten(event.session, 40) : "";
  switch (event.type) {
    case "decision":
      return [
        session,
        resultOf(event),
        shorten(event.preview, 200) + (event.cause ? ` (${event.cause})` : ""),
      ];
    case "grant":
      return [session, "granted", describeGrant(event.grant)];
    case "revoke":
      return [session, "revoked", event.session ? "the session's grants" : '"always"'];
    case "escape":
      return [session, "ESCAPED", `started without a decision: ${event.preview}`];
    case "failure":
    case "warning":
      return [session, event.type, event.cause];
    default:
      return [session, event.type, ""];
  }
}

/** Streams, so that memory does not grow with the log. */
async function printJson(subjects: Subject[]): Promise<number> {
  let pending = '{"targets":[';
  const flush = async () => {
    const isFull = !process.stdout.write(pending);
    pending = "";
    if (isFull) await once(process.stdout, "drain");
  };
  let targets = 0;
  const status = await forEachSubject(subjects, async ({ runtime, target }) => {
    const history = openLedger(target.home).history();
    pending += `${targets++ ? "," : ""}${JSON.stringify({ runtime: runtime.id, profile: target.name, events: [] }).slice(0, -2)}`;
    let events = 0;
    try {
      for (const event of history) {
        pending += (events++ ? "," : "") + JSON.stringify(event);
        if (pending.length > 65_536) await flush();
      }
    } finally {
      pending += "]}";
    }
  });
  pending += "]}\n";
  await flush();
  return status;
}
