// Adds up the log: what became of each request, and the totals for each day.
import type { Call, DecisionEvent, LogEvent, Usage } from "@gate/core";
import { plural } from "@gate/core";
import { localTime } from "./output.js";

interface Day {
  day: string;
  requested: number;
  started: number;
  /** Those of `started` that were only woken, and have no tokens of their own. */
  woken: number;
  /** The latest known count of each child. */
  usage: Map<string, Usage>;
}

interface Tracked {
  day: Day;
  count: number;
  wakes?: boolean;
  result: keyof typeof STARTS;
}

const STARTS = { allowed: true, approved: true, asked: false, denied: false, unused: false, blocked: false };
const FIRST_RESULT = { allow: "allowed", ask: "asked", block: "blocked" } as const;
const QUARTER_HOUR = 15 * 60_000;

export function createSpending() {
  const days = new Map<string, Day>();
  const calls = new Map<string, Tracked>();
  const metered = new Map<string, Day>();
  const lastStart = new Map<string, Day>();
  let current: { quarter: number; day: Day } | undefined;

  // Formatting a date is slow, and no time zone changes its day within a quarter of an hour.
  function dayOf(at: number): Day {
    const quarter = Math.floor(at / QUARTER_HOUR);
    if (current?.quarter !== quarter) {
      const name = localTime(at).slice(0, 10);
      current = {
        quarter,
        day: days.get(name) ?? { day: name, requested: 0, started: 0, woken: 0, usage: new Map() },
      };
      days.set(name, current.day);
    }
    return current.day;
  }

  /** A child that ends after midnight belongs to the day on which its session last started one. */
  function meter(report: Usage & { at: number }): void {
    const key = keyOf({ session: report.session, id: report.child });
    const day = metered.get(key) ?? lastStart.get(report.session) ?? dayOf(report.at);
    metered.set(key, day);
    if (report.tokens !== "unknown" || !day.usage.has(key)) day.usage.set(key, report);
  }

  function move(call: Tracked, result: Tracked["result"]): void {
    const change = call.count * (Number(STARTS[result]) - Number(STARTS[call.result]));
    call.day.started += change;
    if (call.wakes) call.day.woken += change;
    call.result = result;
  }

  return {
    add(event: LogEvent): void {
      if (event.type === "usage") meter(event);
      if (event.type === "escape") dayOf(event.at).started++;
      if (event.type !== "decision" && event.type !== "outcome") return;
      let call = calls.get(keyOf(event));
      if (event.type === "decision") {
        if (!call) {
          call = {
            day: dayOf(event.at),
            count: event.count === "unknown" ? 1 : event.count,
            wakes: event.wakes,
            result: "asked",
          };
          call.day.requested += call.count;
          if (event.decision !== "block") calls.set(keyOf(event), call);
        }
        move(call, FIRST_RESULT[event.decision]);
      } else if (call && event.outcome !== "started") {
        move(call, event.outcome === "refused" ? "denied" : "unused");
      } else if (call?.result === "asked") {
        move(call, "approved");
      }
      if (call && STARTS[call.result]) lastStart.set(event.session, call.day);
    },
    resultOf: (event: DecisionEvent): string => calls.get(keyOf(event))?.result ?? "blocked",
    days: (): Day[] => [...days.values()].sort((a, b) => (a.day < b.day ? -1 : 1)),
  };
}

/** One line for a day, and one for each model that its children used. */
export function describeDay({ day, requested, started, woken, usage }: Day): string[][] {
  const models = new Map<string, { children: number; tokens: number }>();
  let measured = 0;
  for (const { model = "an unknown model", tokens } of usage.values()) {
    if (tokens === "unknown") continue;
    const total = models.get(model) ?? { children: 0, tokens: 0 };
    models.set(model, { children: total.children + 1, tokens: total.tokens + tokens });
    measured++;
  }
  const unknown = Math.max(started - woken, usage.size) - measured;
  return [
    [
      day,
      `${plural(requested, "subagent")} requested, ${started - woken} started${woken > 0 ? `, ${woken} woken` : ""}`,
    ],
    ...[...models].map(([model, { children, tokens }]) => [
      "",
      `${children} on ${model} used ${tokens.toLocaleString("en")} tokens`,
    ]),
    ...(unknown > 0 ? [["", `${unknown} used an unknown number of tokens`]] : []),
  ];
}

function keyOf({ session, id }: Call): string {
  return `${session} ${id}`;
}
