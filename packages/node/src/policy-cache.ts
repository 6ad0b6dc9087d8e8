// Loading a YAML parser would nearly double a hook's cost, so each profile keeps what its policy texts mean.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "@gate/core";
import { stateFolder } from "./ledger.js";
import { parseRecord } from "./lines.js";

export type PolicyParser = (text: string, path: string) => Promise<Partial<Policy>>;

type Parsed = { text: string; settings: Partial<Policy> };

const TEXTS_KEPT = 16;

export const parseAfresh: PolicyParser = async (text, path) =>
  (await import("./parse-policy.js")).parsePolicy(text, path);

/** Looks a policy up by its whole text, so an edit takes effect at once. A lost or torn cache is only slower. */
export function cachingParser(home: string): PolicyParser {
  const cache = join(stateFolder(home), "policies.cache");
  return async (text, path) => {
    const stored = existsSync(cache)
      ? parseRecord<{ parsed: Parsed[] }>(readFileSync(cache, "utf8"))
      : undefined;
    const known = stored?.parsed.find((entry) => entry.text === text);
    if (known) return known.settings;

    const settings = await parseAfresh(text, path);
    const parsed = [{ text, settings }, ...(stored?.parsed ?? [])].slice(0, TEXTS_KEPT);
    if (existsSync(stateFolder(home))) writeFileSync(cache, JSON.stringify({ parsed }), { mode: 0o600 });
    return settings;
  };
}
