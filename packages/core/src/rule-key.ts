/**
 * The key under which a host that keeps grants files the person's answer. `stable` never depends on the
 * goals, so that "always" means what it says. A question put afresh gets a key that no grant can match.
 */
export function ruleKey(stable: string, { id, afresh }: { id: string; afresh: boolean }): string {
  return afresh ? `${stable}:once:${id}` : stable;
}
