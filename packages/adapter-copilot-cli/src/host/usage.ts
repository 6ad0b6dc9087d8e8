// What a child has used, request by request. Copilot's own total includes descendants, and leaves out later turns.
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import type { Usage } from "@gate/core";
import * as v from "valibot";

const WRITE_DELAY = 5000;
const FIRST_READ = 1024 * 1024;

const eventSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    type: v.string(),
    agentId: v.optional(v.string()),
    data: v.object({
      hookType: v.optional(v.string()),
      input: v.fallback(v.object({ agentId: v.unknown(), timestamp: v.unknown() }), {
        agentId: "",
        timestamp: 0,
      }),
      toolRequests: v.optional(v.array(v.unknown()), []),
      usage: v.fallback(
        v.optional(v.object({ model: v.string(), inputTokens: v.number(), outputTokens: v.number() })),
        undefined,
      ),
    }),
  }),
);

/** Copilot writes its events late, so this waits for those of the turn that ended at `stoppedAt`. */
export async function usageIn(
  path: string,
  child: string,
  stoppedAt: number,
): Promise<Pick<Usage, "model" | "tokens">> {
  for (const giveUp = Date.now() + WRITE_DELAY; ; await new Promise((wake) => setTimeout(wake, 250))) {
    const events = existsSync(path) ? eventsSinceStart(path, child) : [];
    const own = events.filter(({ agentId }) => agentId === child);
    const stops = events
      .filter(({ type, data }) => type === "hook.start" && data.hookType === "subagentStop")
      .filter(({ data }) => data.input.agentId === child);
    const hasStopped = stops.some(({ data }) => data.input.timestamp === stoppedAt);
    const reports = own.filter(({ type, data }) => type === "assistant.message" && !data.toolRequests.length);
    const turns = new Set(stops.map(({ data }) => data.input.timestamp)).size;
    if (!(hasStopped && reports.length >= turns) && Date.now() < giveUp) continue;

    const requests = own.flatMap(({ type, data }) => (type === "session.usage_record" && data.usage) || []);
    // As in Copilot's own total, what came from the cache is part of the input.
    const tokens = requests.reduce(
      (sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens,
      0,
    );
    return { model: requests.at(-1)?.model, tokens: (hasStopped && tokens) || "unknown" };
  }
}

/** The events that name the child. The file is read from its end, and only as far back as the child's start. */
function eventsSinceStart(path: string, child: string) {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    for (let length = FIRST_READ; ; length *= 4) {
      const tail = Buffer.allocUnsafe(Math.min(length, size));
      const events = tail
        .toString("utf8", 0, readSync(file, tail, 0, tail.length, size - tail.length))
        .split("\n")
        .filter((line) => line.includes(child))
        .flatMap((line) => {
          const { success, output } = v.safeParse(eventSchema, line);
          return success ? [output] : [];
        });
      const hasStart = events.some(({ type, agentId }) => type === "subagent.started" && agentId === child);
      if (hasStart || length >= size) return events;
    }
  } finally {
    closeSync(file);
  }
}
