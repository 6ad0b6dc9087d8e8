import { MODE_VARIABLE, type Place } from "@gate/core";
import { readEnvVariable } from "@gate/node";
import { profilesUnder, rootOf } from "../profiles.js";
import type { ShimPlace } from "./event.js";

/** Drops a mode that reached a shared gateway's environment from another profile's `.env`. */
export async function placeOf({ home, cwd, launch }: ShimPlace): Promise<Place> {
  if (launch.mode === null) return { home, cwd };
  const loaded =
    launch.home === null ? profilesUnder(rootOf(home)).map((profile) => profile.home) : [launch.home];
  for (const other of loaded) {
    if (other !== home && (await readEnvVariable(other, MODE_VARIABLE)) === launch.mode) return { home, cwd };
  }
  return { home, cwd, mode: launch.mode };
}
