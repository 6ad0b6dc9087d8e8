// Adds up the log: what became of each request, and the totals for each day.
import type { Call, DecisionEvent, LogEvent } from "@gate/core";
import { localTime } from "./output.js";

interface Day {
  day: string;
  requested: number;
  started: number;
}

interface Tracked {
  day: Day;
  count: number;
  result: keyof typeof STARTS;
}

const STARTS = { allowed: true, approved: true, asked: false, denied: false, unused: false, blocked: false };
const FIRST_RESULT = { allow: "allowed", ask: "asked", block: "blocked" } as const;
const QUARTER_HOUR = 15 * 60_000;

export function createSpending() {
  const days = new Map<string, Day>();
  const calls = new Map<string, Tracked>();
  let current: { quarter: number; day: Day } | undefined;

  // Formatting a date is slow, and no time zone changes its day within a quarter of an hour.
  function dayOf(at: number): Day {
    const quarter = Math.floor(at / QUARTER_HOUR);
    if (current?.quarter !== quarter) {
      const name = localTime(at).slice(0, 10);
      current = { quarter, day: days.get(name) ?? { day: name, requested: 0, started: 0 } };
      days.set(name, current.day);
    }
    return current.day;
  }

  function move(call: Tracked, result: Tracked["result"]): void {
    call.day.started += call.count * (Number(STARTS[result]) - Number(STARTS[call.result]));
    call.result = result;
  }

  return {
    add(event: LogEvent): void {
      if (event.type === "escape") dayOf(event.at).started++;
      if (event.type !== "decision" && event.type !== "outcome") return;
      let call = calls.get(keyOf(event));
      if (event.type === "decision") {
        if (!call) {
          call = {
            day: dayOf(event.at),
            count: event.count === "unknown" ? 1 : event.count,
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
    },
    resultOf: (event: DecisionEvent): string => calls.get(keyOf(event))?.result ?? "blocked",
    days: (): Day[] => [...days.values()].sort((a, b) => (a.day < b.day ? -1 : 1)),
  };
}

function keyOf({ session, id }: Call): string {
  return `${session} ${id}`;
}
