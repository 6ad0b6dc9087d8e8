// Hermes's own rules for finding its homes.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Machine, Profile } from "@gate/core";
import { isWithin } from "@gate/node";

const NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const RESERVED = ["hermes", "default", "test", "tmp", "root", "sudo"];

/** Every profile, beginning with the one that a bare `hermes` would use. */
export function findProfiles(machine: Machine): Profile[] {
  const named = machine.env.HERMES_HOME?.trim();
  const home = named ? resolve(machine.cwd, named) : undefined;
  const native = nativeRoot(machine);
  const root = home && !isWithin(real(native), real(home)) ? rootOf(home) : native;
  const active = activeProfile(root, home);
  return [active, ...profilesUnder(root).filter((profile) => profile.home !== active.home)];
}

export function profilesUnder(root: string): Profile[] {
  const folder = join(root, "profiles");
  const named = (existsSync(folder) ? readdirSync(folder).sort() : [])
    .filter((name) => NAME.test(name) && !RESERVED.includes(name))
    .map((name) => ({ name, home: join(folder, name) }))
    .filter(({ home }) => statSync(home, { throwIfNoEntry: false })?.isDirectory());
  return [{ name: "default", home: root }, ...named];
}

export function rootOf(home: string): string {
  return basename(dirname(home)) === "profiles" ? dirname(dirname(home)) : home;
}

function activeProfile(root: string, home: string | undefined): Profile {
  if (home && rootOf(home) !== home) return { name: basename(home), home };
  const pointer = join(root, "active_profile");
  const name = existsSync(pointer) ? readFileSync(pointer, "utf8").trim().toLowerCase() : "";
  if (name && name !== "default") {
    if (!NAME.test(name)) throw new Error(`${pointer} does not hold a profile's name`);
    return { name, home: join(root, "profiles", name) };
  }
  return home && home !== root ? { name: home, home } : { name: "default", home: root };
}

function nativeRoot({ env, userHome }: Machine): string {
  if (process.platform !== "win32") return join(userHome, ".hermes");
  return join(env.LOCALAPPDATA?.trim() || join(userHome, "AppData", "Local"), "hermes");
}

function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
