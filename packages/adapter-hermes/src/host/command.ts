import type { Change } from "@gate/core";
import { runChatCommand } from "@gate/node";
import * as v from "valibot";
import { always } from "../always.js";
import { grantsSchema, placeSchema } from "./event.js";
import { placeOf } from "./place.js";
import { hostGrantStands, MACHINE_PLATFORMS } from "./situation.js";

export const commandSchema = v.object({
  event: v.literal("command"),
  text: v.string(),
  platform: v.string(),
  place: placeSchema,
  session: v.nullable(v.string()),
  grants: grantsSchema,
});

/** `/gate`. `revoked` tells the shim to drop the session's answer from Hermes's memory too. */
export async function runCommand(
  event: v.InferOutput<typeof commandSchema>,
): Promise<{ text: string; revoked: boolean }> {
  if (MACHINE_PLATFORMS.includes(event.platform)) return { text: "/gate is for people.", revoked: false };

  const place = await placeOf(event.place);
  const apply = async (changes: Change[]) => {
    for (const change of changes) await change.apply();
  };
  let revoked = false;
  const text = await runChatCommand(event.text, {
    place,
    session: event.session ?? undefined,
    host: {
      granted: hostGrantStands(event.grants),
      grantAlways: () => apply(always.grant(place)),
      revoke() {
        revoked = true;
        return apply(always.revoke(place));
      },
    },
  });
  return { text, revoked };
}
