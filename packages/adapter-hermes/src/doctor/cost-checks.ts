// What can one yes cost?
import type { Check } from "@gate/core";
import { pass, warn } from "@gate/node/setup";
import type { Config } from "../config.js";
import type { Findings } from "./probe.js";

export function costChecks(config: Config, { limits, childChain }: Findings): Check[] {
  const { max_concurrent_children: children, max_iterations: steps, max_spawn_depth: depth } = limits;
  return [
    pass(
      "exposure",
      `one yes can start ${children} subagents of ${steps} steps each, to a depth of ${depth}`,
    ),
    fallbackChain(config, childChain),
  ];
}

function fallbackChain(config: Config, honoured: boolean): Check {
  const id = "fallback-chain";
  const key = "delegation.fallback_providers";
  const chain = config.get(key) ?? undefined;
  const pinned = ["model", "provider", "base_url"].some((name) => config.get(`delegation.${name}`));
  if (chain !== undefined && !honoured) {
    return warn(
      id,
      `this Hermes ignores ${key}, so subagents fall back to the parent's models`,
      "hermes update",
    );
  }
  if (typeof chain === "string") {
    return warn(
      id,
      `${key} is stored as text, which Hermes does not read`,
      `write it as a YAML list in ${config.path}`,
    );
  }
  if (chain === undefined && pinned && honoured) {
    return warn(
      id,
      "subagents have their own model and nothing to fall back to",
      `add ${key} to ${config.path}`,
    );
  }
  return pass(
    id,
    chain === undefined ? "subagents fall back to the parent's models" : "subagents have their own chain",
  );
}
