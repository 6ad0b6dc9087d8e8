import type { Outcome } from "@gate/core";
import type { Search } from "@gate/node";
import * as v from "valibot";
import { ID_KEY } from "./marks.js";

/** What the transcript says of a question. No hook runs on a no, nor on a child that was interrupted. */
export function outcomeOf(id: string, search: Search): Outcome | undefined {
  const message = v.object({ toolCalls: v.array(v.unknown()) });
  const ours = v.object({ args: v.object({ [ID_KEY]: v.literal(id) }), status: v.string() });
  const ran = v.object({ resultDisplay: v.object({ isSubagentProgress: v.literal(true) }) });
  const call = search(id)
    .flatMap((record) => (v.is(message, record) ? record.toolCalls : []))
    .findLast((call) => v.is(ours, call));
  if (!call) return undefined;
  const { status } = call;
  if (status === "success" || v.is(ran, call)) return "started";
  return status === "cancelled" || status === "error" ? "refused" : undefined;
}
