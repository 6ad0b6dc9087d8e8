// A fan-out reaches a plugin as separate calls, each as soon as the model has finished writing it.
import { setTimeout as sleep } from "node:timers/promises";

const QUIET = 400;
const LONGEST_WAIT = 60_000;

export interface FanOuts<Item> {
  /** Notes that a call is on its way, until `arrived`. */
  expect(session: string, call: string): void;
  arrived(session: string, call: string): void;
  /** Resolves once the item's whole fan-out has been dealt with. */
  join(session: string, item: Item): Promise<void>;
}

export function createFanOuts<Item>(dealWith: (items: [Item, ...Item[]]) => Promise<void>): FanOuts<Item> {
  const coming = new Map<string, Set<string>>();
  const gathering = new Map<string, { items: Item[]; done: Promise<void> }>();
  const stirred = new Set<string>();

  async function gather(session: string, items: [Item, ...Item[]]): Promise<void> {
    const giveUp = Date.now() + LONGEST_WAIT;
    do await sleep(QUIET);
    while ((stirred.delete(session) || coming.has(session)) && Date.now() < giveUp);
    for (const notes of [coming, gathering, stirred]) notes.delete(session);
    await dealWith(items);
  }

  return {
    expect(session, call) {
      coming.set(session, (coming.get(session) ?? new Set<string>()).add(call));
    },
    arrived(session, call) {
      const calls = coming.get(session);
      if (!calls?.delete(call)) return;
      if (calls.size === 0) coming.delete(session);
      if (gathering.has(session)) stirred.add(session);
    },
    join(session, item) {
      const open = gathering.get(session);
      if (open) {
        open.items.push(item);
        return open.done;
      }
      const items: [Item, ...Item[]] = [item];
      const done = gather(session, items);
      gathering.set(session, { items, done });
      return done;
    },
  };
}
