// What `delegation.fallback_providers` means. The shim applies it, and the doctor shows it.

/** Other fields, such as `base_url` and `key_env`, pass through for Hermes to read. */
export type Fallback = { provider: string; model: string; base_url?: unknown };

export interface ParentSettings {
  fallback_providers?: unknown;
  fallback_model?: unknown;
}

export const CHAIN_KEY = "delegation.fallback_providers";

/** The child's chain. Throws on a value that means nothing, rather than read it as "none". */
export function childChain(own: unknown, parent: ParentSettings): Fallback[] {
  if (inherits(own))
    return distinct([...entriesOf(parent.fallback_providers), ...entriesOf(parent.fallback_model)]);
  const list = decoded(own);
  const entries = entriesOf(list);
  if (entries.length === [list].flat().length) return distinct(entries);
  throw new Error(`${CHAIN_KEY} must be inherit, or a list whose entries each have a provider and a model`);
}

/** What a build that honours the key does with it, by its own rules. */
export function nativeChain(own: unknown, parent: ParentSettings, pinned: boolean): Fallback[] {
  const asStored = (value: unknown) => (typeof value === "string" ? [] : entriesOf(value));
  const entries = asStored(own);
  if (entries.length > 0 || pinned || (Array.isArray(own) && own.length === 0)) return distinct(entries);
  return distinct([...asStored(parent.fallback_providers), ...asStored(parent.fallback_model)]);
}

export function inherits(own: unknown): boolean {
  return (
    own === undefined || own === null || (typeof own === "string" && /^\s*(inherit|parent)?\s*$/i.test(own))
  );
}

function entriesOf(value: unknown): Fallback[] {
  return [decoded(value)].flat().flatMap((entry) => {
    const fields = Object(entry);
    const [provider, model] = [fields.provider, fields.model].map((name) => String(name ?? "").trim());
    return provider && model ? [{ ...fields, provider, model }] : [];
  });
}

/** `hermes config set` stores a list as JSON text. */
function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function distinct(entries: Fallback[]): Fallback[] {
  const identities = entries.map(({ provider, model, base_url }) =>
    [provider, model, String(base_url ?? "").replace(/\/+$/, "")].join(" ").toLowerCase(),
  );
  return entries.filter((_, index) => identities.indexOf(identities[index] ?? "") === index);
}
