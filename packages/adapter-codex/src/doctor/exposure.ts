import type { Target } from "@gate/core";
import { type Exposure, runProgram, valueAt } from "@gate/node/setup";
import * as v from "valibot";
import { withScratchHome } from "./probe.js";
import { KEYS, type Settings, tableAt } from "./profile.js";

const catalogueSchema = v.object({
  models: v.array(
    v.object({
      slug: v.string(),
      priority: v.number(),
      multi_agent_version: v.nullish(v.string()),
      default_reasoning_level: v.nullish(v.string()),
      supported_reasoning_levels: v.optional(v.array(v.object({ effort: v.string() })), []),
    }),
  ),
});

export type Model = v.InferOutput<typeof catalogueSchema>["models"][number];

/** The models that this Codex knows, its default first. None, if it does not say. */
export async function catalogue(target: Target): Promise<Model[]> {
  const { stdout } = await withScratchHome(target, (_, launch) =>
    runProgram(target.executable, ["debug", "models", "--bundled"], launch),
  );
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), catalogueSchema), stdout);
  return result.success ? result.output.models.sort((a, b) => a.priority - b.priority) : [];
}

/** A model's newer tools have no limit on depth, and their own limit on threads, which counts the root. */
export function exposureOf(settings: Settings, models: Model[]): Exposure {
  const agents = tableAt(settings, "agents");
  const threads = numberAt(settings, KEYS.threads);
  const newerThreads = numberAt(settings, KEYS.newerThreads);
  const model = agents.default_subagent_model as string | null;
  // A child on another model does not inherit the parent's effort.
  const effort =
    agents.default_subagent_reasoning_effort ??
    (model ? undefined : settings.model_reasoning_effort) ??
    childModel(settings, models)?.default_reasoning_level;
  const isNewer = forcesNewerTools(settings) || find(models, settings.model)?.multi_agent_version === "v2";
  return {
    ...(isNewer
      ? { atOnce: newerThreads === undefined ? (threads ?? 3) : newerThreads - 1 }
      : { atOnce: threads ?? 6, depth: numberAt(settings, KEYS.depth) ?? 1 }),
    effort: effort ? String(effort) : undefined,
    model: model ?? undefined,
  };
}

export function childModel(settings: Settings, models: Model[]): Model | undefined {
  return find(models, tableAt(settings, "agents").default_subagent_model ?? settings.model);
}

export function forcesNewerTools(settings: Settings): boolean {
  const features = tableAt(settings, "features");
  return features.multi_agent_v2 === true || tableAt(features, "multi_agent_v2").enabled === true;
}

export function numberAt(settings: Settings, path: readonly string[]): number | undefined {
  const value = valueAt(settings, path);
  return value === undefined || value === null ? undefined : Number(value);
}

function find(models: Model[], name: unknown): Model | undefined {
  return name ? models.find(({ slug }) => slug === name) : models[0];
}
