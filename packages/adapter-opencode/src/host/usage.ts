import type { Place } from "@gate/core";
import { handle } from "@gate/node";
import { host } from "../host.js";
import { type GetSession, lineageOf, type Model, modelOf } from "./lineage.js";

/** Records all that a session has used, if it is a child. Nothing waits for it, and a fault leaves the use unknown. */
export function meter(place: Place, id: string, getSession: GetSession, ranOn?: Model): void {
  record(place, id, getSession, ranOn).catch(() => {});
}

async function record(place: Place, id: string, getSession: GetSession, ranOn?: Model): Promise<void> {
  const [child, ...ancestors] = await lineageOf(id, getSession);
  const root = ancestors.at(-1);
  if (!root) return;
  const { tokens: used } = child;
  const tokens = used
    ? used.input + used.output + used.reasoning + used.cache.read + used.cache.write
    : "unknown";
  const { model } = modelOf(ranOn, child);
  await handle({ kind: "usage", place, usage: { session: root.id, child: id, model, tokens } }, host.room);
}
