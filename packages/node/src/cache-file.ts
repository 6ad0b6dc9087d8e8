// A cache is only ever an aid. One that is lost or torn, or that a full disk refuses, changes no decision.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseRecord } from "./lines.js";

export function readCache<T>(path: string): T | undefined {
  return attempt(() => (existsSync(path) ? parseRecord<T>(readFileSync(path, "utf8")) : undefined));
}

export function writeCache(path: string, value: object): void {
  attempt(() => writeFileSync(path, JSON.stringify(value), { mode: 0o600 }));
}

/** For work whose failure must not block. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
