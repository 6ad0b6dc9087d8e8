import {
  createGate,
  failure,
  type Host,
  type HostEvent,
  type Room,
  type Store,
  shorten,
  type Verdict,
} from "@gate/core";
import { openLedger } from "./ledger.js";
import { type LoadedPolicy, loadPolicy } from "./load-policy.js";
import { cachingParser } from "./policy-cache.js";
import { readShell } from "./shell/watch.js";

interface Handled {
  verdict: Verdict;
  warnings?: string[];
}

let latest: Promise<Handled> | undefined;

/** Takes one event of a host through the gate, with the profile's policy and ledger. Never rejects. */
export async function respond<Reply>(host: Host<Reply>, input: unknown): Promise<Reply> {
  let event: HostEvent;
  try {
    event = await host.translate(input);
  } catch (error) {
    return host.reply(failure(error), { warnings: [] });
  }
  const { verdict, warnings = [] } = await handle(event, host.room);
  return host.reply(verdict, { event, warnings });
}

/** The same for an event that is already translated. Only a request and its answer can be blocked. */
export async function handle(event: HostEvent, room: Room): Promise<Handled> {
  if (event.kind !== "shell") return inTurn(() => act(event, room));
  try {
    const { event: read, loaded } = await readShell(event);
    return await inTurn(() => act(read, room, loaded));
  } catch (error) {
    return { verdict: failure(error) };
  }
}

/** The work is all synchronous but for imports, so overlapping a large batch would only cost memory. */
function inTurn(work: () => Promise<Handled>): Promise<Handled> {
  latest = latest ? latest.then(work, work) : work();
  return latest;
}

async function act(
  event: Exclude<HostEvent, { kind: "shell" }>,
  room: Room,
  loaded?: LoadedPolicy,
): Promise<Handled> {
  const pass = { kind: "pass" } as const;
  if (event.kind === "idle") return { verdict: pass };
  let store: Store | undefined;
  try {
    store = openLedger(event.place.home);
    switch (event.kind) {
      case "request": {
        const { policy, warnings } =
          loaded ?? (await loadPolicy(event.place, process.env, cachingParser(event.place.home)));
        // Some hosts have nowhere to show a warning.
        for (const cause of warnings) store.log({ type: "warning", at: Date.now(), cause });
        return {
          verdict: createGate({ policy, store, room }).decide(event.request, event.situation),
          warnings,
        };
      }
      case "answer":
        return {
          verdict: createGate({ store }).answer({ request: event.call, afresh: event.afresh }, event.answer),
        };
      case "usage":
        createGate({ store }).meter(event.usage);
        return { verdict: pass };
      case "outcome":
        createGate({ store }).settle(event.call, event.outcome);
        return { verdict: pass };
      case "escape":
        store.log({
          type: "escape",
          at: Date.now(),
          session: event.session,
          preview: shorten(event.child.goal, 200),
        });
        return { verdict: pass };
    }
  } catch (error) {
    const refusal = failure(error, store);
    return event.kind === "request" || event.kind === "answer"
      ? { verdict: refusal }
      : { verdict: pass, warnings: [refusal.message] };
  }
}
