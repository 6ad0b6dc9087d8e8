// Loading a YAML parser would nearly double a hook's cost, so each profile keeps what its policy texts mean.
import { join } from "node:path";
import type { Policy } from "@gate/core";
import { readCache, writeCache } from "./cache-file.js";
import { stateFolder } from "./ledger.js";

export type PolicyParser = (text: string, path: string) => Promise<Partial<Policy>>;

type Parsed = { text: string; settings: Partial<Policy> };

const TEXTS_KEPT = 16;

export const parseAfresh: PolicyParser = async (text, path) =>
  (await import("./parse-policy.js")).parsePolicy(text, path);

/** Looks a policy up by its whole text, so an edit takes effect at once. A lost or torn cache is only slower. */
export function cachingParser(home: string): PolicyParser {
  const cache = join(stateFolder(home), "policies.cache");
  return async (text, path) => {
    const stored = readCache<{ parsed: Parsed[] }>(cache);
    const known = stored?.parsed.find((entry) => entry.text === text);
    if (known) return known.settings;

    const settings = await parseAfresh(text, path);
    const parsed = [{ text, settings }, ...(stored?.parsed ?? [])].slice(0, TEXTS_KEPT);
    writeCache(cache, { parsed });
    return settings;
  };
}
