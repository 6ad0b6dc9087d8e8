// What the shim needs besides decisions. It is a program of its own, so that the hook stays small.
import { messageOf } from "@gate/core";
import { parseEvent, readEvent, shellWatch } from "@gate/node";
import * as v from "valibot";
import { childChain } from "../fallback-chain.js";
import { commandSchema, runCommand } from "../host/command.js";
import { placeSchema } from "../host/event.js";
import { placeOf } from "../host/place.js";

const schema = v.variant("event", [
  commandSchema,
  v.object({ event: v.literal("watch"), place: placeSchema }),
  v.object({ event: v.literal("chain"), own: v.unknown(), parent: v.record(v.string(), v.unknown()) }),
]);

async function serve(): Promise<object> {
  const event = parseEvent(schema, readEvent());
  if (event.event === "command") return runCommand(event);
  if (event.event === "watch") return shellWatch(await placeOf(event.place));
  try {
    return { chain: childChain(event.own, event.parent), warnings: [] };
  } catch (error) {
    // The user meant to keep children off the parent's chain, so a typo must not put them on it.
    return { chain: [], warnings: [messageOf(error)] };
  }
}

serve()
  .catch((error) => ({ fault: messageOf(error) }))
  .then((reply) => process.stdout.write(JSON.stringify(reply)));
