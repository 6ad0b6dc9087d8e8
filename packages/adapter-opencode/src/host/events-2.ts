// What gate learns from the events of OpenCode 2. No decision depends on them.
import type { Guard } from "./guard.js";
import type { Model } from "./lineage.js";

interface Event {
  type: string;
  data: { sessionID: string; id: string; name?: string; model?: Model };
}

export interface Events {
  subscribe(options: { types: string[] }): AsyncIterable<Event>;
}

const WRITING = "session.tool.input.started";
const WRITTEN = ["session.tool.called", "session.tool.failed"];
const STEP = "session.step.started";
const ENDED = ["succeeded", "failed", "interrupted"].map((how) => `session.execution.${how}`);

/** Tells the guard which calls of `tool` the model is still writing, and reports the end of each turn. */
export async function follow(
  events: Events,
  tool: string,
  guard: Guard,
  onEnd: (session: string, model?: Model) => void,
): Promise<void> {
  // A session that runs on the default model does not name it, but each of its steps does.
  const models = new Map<string, Model | undefined>();
  for await (const { type, data } of events.subscribe({ types: [WRITING, ...WRITTEN, STEP, ...ENDED] })) {
    if (type === WRITING && data.name === tool) guard.expect(data.sessionID, data.id);
    if (WRITTEN.includes(type)) guard.arrived(data.sessionID, data.id);
    if (type === STEP) models.set(data.sessionID, data.model);
    if (ENDED.includes(type)) {
      onEnd(data.sessionID, models.get(data.sessionID));
      models.delete(data.sessionID);
    }
  }
}
