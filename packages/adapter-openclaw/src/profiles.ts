// OpenClaw's own rules for finding its state folders and their configs.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Machine, Profile } from "@gate/core";
import { text } from "./values.js";

const FOLDER = /^\.openclaw(?:-([a-z0-9][a-z0-9_-]{0,63}))?$/i;

/** Every profile, beginning with the one that a bare `openclaw` would use. */
export function findProfiles(machine: Machine): Profile[] {
  const base = baseOf(machine);
  const named = (home: string) => {
    const match = dirname(home) === base && basename(home).match(FOLDER);
    return { name: match ? (match[1] ?? "default") : home, home };
  };
  const active = activeHome(machine);
  const others = (existsSync(base) ? readdirSync(base).sort() : [])
    .filter((name) => FOLDER.test(name))
    .map((name) => join(base, name))
    .filter((home) => home !== active && existsSync(configIn(home)));
  return [active, ...others].map(named);
}

export function configPath(target: Machine & Pick<Profile, "home">): string {
  const named = pathIn(target, "OPENCLAW_CONFIG_PATH");
  return named && target.home === activeHome(target) ? named : configIn(target.home);
}

function configIn(home: string): string {
  const [current, legacy] = [join(home, "openclaw.json"), join(home, "clawdbot.json")];
  return !existsSync(current) && existsSync(legacy) ? legacy : current;
}

function activeHome(machine: Machine): string {
  const config = pathIn(machine, "OPENCLAW_CONFIG_PATH");
  const profile = text(machine.env.OPENCLAW_PROFILE) ?? "default";
  const folder = profile.toLowerCase() === "default" ? ".openclaw" : `.openclaw-${profile}`;
  if (!FOLDER.test(folder)) throw new Error("OPENCLAW_PROFILE does not hold a profile's name");
  return pathIn(machine, "OPENCLAW_STATE_DIR") ?? (config ? dirname(config) : join(baseOf(machine), folder));
}

function baseOf(machine: Machine): string {
  return expand(text(machine.env.OPENCLAW_HOME) ?? "~", machine.userHome, machine.cwd);
}

function pathIn(machine: Machine, variable: string): string | undefined {
  const path = text(machine.env[variable]);
  return path && expand(path, baseOf(machine), machine.cwd);
}

export function expand(path: string, home: string, cwd: string): string {
  return resolve(
    cwd,
    path.replace(/^~(?=$|[/\\])/, () => home),
  );
}
