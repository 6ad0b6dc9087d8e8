const KINDS = [
  "input_tokens",
  "output_tokens",
  "cache_read_input_tokens",
  "cache_creation_input_tokens",
] as const;

export type TokenCounts = Partial<Record<(typeof KINDS)[number], number | null>>;

/** Anthropic's `input_tokens` leaves out what was read from the cache or written to it. */
export function tokensOf(counts: TokenCounts): number {
  return KINDS.reduce((sum, kind) => sum + (counts[kind] ?? 0), 0);
}
