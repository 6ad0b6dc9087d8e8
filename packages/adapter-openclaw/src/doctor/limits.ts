// OpenClaw's own limits on subagents: what they are, and how to lower them.
import { type Change, type Check, messageOf, type Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { type Exposure, exposureCheck, lowerings, tuneFile, warn } from "@gate/node/setup";
import { at, text } from "../values.js";
import { agentsOf } from "./agents.js";
import { type Config, openConfig } from "./config.js";
import { assignment, edited } from "./edits.js";

const SUBAGENTS = ["agents", "defaults", "subagents"];
const KEYS = { atOnce: "maxConcurrent", depth: "maxSpawnDepth", seconds: "runTimeoutSeconds" };
const EARLIEST = "2026.3.24";
const LOW_OR_MORE = /^(low|medium|high|xhigh|adaptive|max|ultra)$/i;

export function exposure(config: Config, { version }: Target): Check {
  try {
    return exposureCheck(exposureOf(config, version));
  } catch (error) {
    return warn("exposure", messageOf(error), "mend that setting");
  }
}

function exposureOf(config: Config, version: string | undefined): Exposure {
  const defaults = config.get("agents", "defaults");
  const agents = agentsOf(config);
  const across = (of: (agent: unknown) => string | undefined, otherwise: string) => {
    const values = (agents.length > 0 ? agents : [{}]).map((agent) => of(agent) ?? of(defaults));
    return values.some(Boolean) ? [...new Set(values.map((it) => it ?? otherwise))].join(" or ") : undefined;
  };
  const modelOf = (agent: unknown) =>
    text(at(agent, "subagents", "model")) ?? text(at(agent, "subagents", "model", "primary"));
  return {
    atOnce: limit(config, KEYS.atOnce) ?? 8,
    // The release that raised this default is not known, so only the earliest are taken to have the low one.
    depth: limit(config, KEYS.depth) ?? (inRange(version, `<=${EARLIEST}`) === "yes" ? 1 : 5),
    seconds: limit(config, KEYS.seconds) || undefined,
    effort: across((agent) => text(at(agent, "subagents", "thinking")), "the parent's") ?? "the parent's",
    model: across(modelOf, "the parent's model"),
  };
}

export async function tune(target: Target): Promise<Change[]> {
  // A key that a release does not know stops its gateway.
  if (inRange(target.version, `>=${EARLIEST}`) !== "yes")
    throw new Error(`gate knows the limits only of OpenClaw ${EARLIEST} and later`);
  const config = openConfig(target);
  const effort = text(config.get(...SUBAGENTS, "thinking"));
  const mayBeCheaper = (effort ? [effort] : parentsEfforts(config)).some((it) => !LOW_OR_MORE.test(it));
  const edits = [
    ...lowerings(exposureOf(config, target.version), KEYS),
    // `maxConcurrent` only queues children. This one refuses them.
    ...lowerings({ atOnce: limit(config, "maxChildrenPerAgent") ?? 5 }, { atOnce: "maxChildrenPerAgent" }),
    ...(mayBeCheaper ? [] : lowerings({ effort }, { effort: "thinking" })),
  ].map(([key, value]) => assignment(config, [...SUBAGENTS, key], value));
  return config.sources.flatMap((source) => tuneFile(target.home, source.path, edited(source, edits)));
}

/** Every level that the config gives a parent, and so a child that has none of its own. */
function parentsEfforts(config: Config): string[] {
  return [config.get("agents", "defaults"), ...agentsOf(config)]
    .flatMap((agent) => [
      at(agent, "thinkingDefault"),
      ...Object.values(Object(at(agent, "models"))).map((model) => at(model, "params", "thinking")),
    ])
    .flatMap((effort) => (effort === undefined ? [] : String(effort)));
}

function limit(config: Config, key: string): number | undefined {
  const value = config.get(...SUBAGENTS, key);
  if (value === undefined || value === null) return undefined;
  if (Number.isFinite(value)) return Number(value);
  throw new Error(`${[...SUBAGENTS, key].join(".")} in ${config.path} is not a number`);
}
