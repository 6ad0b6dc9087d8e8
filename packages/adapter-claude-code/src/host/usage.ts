// What a child has used. The totals that Claude Code hands to hooks cover only its last request.
import type { Usage } from "@gate/core";
import { readRecords } from "@gate/node";
import * as v from "valibot";
import { tokensOf } from "../tokens.js";

const WRITE_DELAY = 3000;

const count = v.nullish(v.number());
const lineSchema = v.variant("type", [
  v.object({ type: v.literal("user") }),
  v.object({
    type: v.literal("assistant"),
    message: v.object({
      id: v.string(),
      model: v.string(),
      stop_reason: v.nullish(v.string()),
      usage: v.object({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    }),
  }),
]);

/** Claude Code writes a transcript late, so this waits for the reply that ended the child. */
export async function usageIn(transcript: string): Promise<Pick<Usage, "model" | "tokens">> {
  for (const giveUp = Date.now() + WRITE_DELAY; ; ) {
    await new Promise((wake) => setTimeout(wake, 150));
    const { isOver, ...usage } = read(transcript);
    if (isOver || Date.now() > giveUp) return usage;
  }
}

function read(path: string): Pick<Usage, "model" | "tokens"> & { isOver: boolean } {
  const records = [...readRecords(path, lineSchema)];
  // A fork's transcript opens with the parent's reply, which the child did not pay for.
  const start = records.findIndex(({ type }) => type === "user");
  const replies = (start < 0 ? [] : records.slice(start))
    .flatMap((record) => (record.type === "assistant" ? [record.message] : []))
    .filter(({ usage }) => tokensOf(usage) > 0);
  // Each block of a reply repeats its usage, and the last has the final count.
  const byId = new Map(replies.map(({ id, usage }) => [id, tokensOf(usage)]));
  const last = records.at(-1);
  return {
    model: replies.at(-1)?.model,
    tokens: [...byId.values()].reduce((sum, tokens) => sum + tokens, 0) || "unknown",
    isOver: last?.type === "assistant" && (last.message.stop_reason ?? "tool_use") !== "tool_use",
  };
}
