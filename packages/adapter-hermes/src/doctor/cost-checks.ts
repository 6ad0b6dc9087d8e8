// What can one yes cost?
import { type Check, messageOf } from "@gate/core";
import { exposureCheck, fail, pass, warn } from "@gate/node/setup";
import type { Config } from "../config.js";
import { CHAIN_KEY, childChain, type Fallback, inherits, nativeChain } from "../fallback-chain.js";
import type { Findings } from "./probe.js";
import { reasoningEffort } from "./tune.js";

const ID = "fallback-chain";

export function costChecks(config: Config, { limits, childChain: support }: Findings): Check[] {
  const { chain, check } = fallbackChain(config, support);
  return [
    exposureCheck({
      atOnce: limits.max_concurrent_children,
      steps: limits.max_iterations,
      depth: limits.max_spawn_depth,
      seconds: limits.child_timeout_seconds || undefined,
      effort: reasoningEffort(config),
      model: String(config.get("delegation.model") || "") || undefined,
      fallbacks: chain.map(nameOf),
    }),
    check ?? pass(ID, `subagents fall back to ${names(chain)}`),
  ];
}

/** The chain that this build will really use, and what is wrong with it. */
function fallbackChain(
  config: Config,
  support: Findings["childChain"],
): { chain: Fallback[]; check?: Check } {
  const own = config.get(CHAIN_KEY);
  const parent = {
    fallback_providers: config.get("fallback_providers"),
    fallback_model: config.get("fallback_model"),
  };
  const pinned = ["model", "provider", "base_url"].some((name) => config.get(`delegation.${name}`));
  const writeAList = `write ${CHAIN_KEY} as a YAML list in ${config.path}`;
  const hermesOwn =
    support === "native" ? nativeChain(own, parent, pinned) : nativeChain(undefined, parent, false);

  let meant: Fallback[];
  try {
    meant = childChain(own, parent);
  } catch (error) {
    return { chain: support === "patchable" ? [] : hermesOwn, check: fail(ID, messageOf(error), writeAList) };
  }
  if (support === "missing" && !inherits(own)) {
    const message = `this Hermes ignores ${CHAIN_KEY}, and lacks the hook with which gate applies it`;
    return { chain: hermesOwn, check: fail(ID, message, "hermes update") };
  }
  const chain = support === "patchable" ? meant : hermesOwn;
  if (names(chain) !== names(meant)) {
    return {
      chain,
      check: warn(
        ID,
        `this Hermes has subagents fall back to ${names(chain)}, not ${names(meant)}`,
        writeAList,
      ),
    };
  }
  if (typeof parent.fallback_providers === "string") {
    const fix = `write fallback_providers as a YAML list in ${config.path}`;
    return {
      chain,
      check: warn(ID, "the parent's own chain is stored as text, which Hermes does not read", fix),
    };
  }
  return { chain };
}

function names(chain: Fallback[]): string {
  return chain.map(nameOf).join(", then ") || "nothing";
}

function nameOf({ provider, model }: Fallback): string {
  return `${model} (${provider})`;
}
