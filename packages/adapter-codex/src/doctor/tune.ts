import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { lowerings, readConfig, tuneFile } from "@gate/node/setup";
import { catalogue, childModel, exposureOf, type Model, numberAt } from "./exposure.js";
import { probe } from "./probe.js";
import { configPath, KEYS, readToml, type Settings } from "./profile.js";
import { setTomlValue } from "./toml-edit.js";

export async function tune(target: Target): Promise<Change[]> {
  const path = configPath(target.home);
  // Codex adds an administrator's defaults, which may be tighter. The home is outside any project.
  const [{ settings }, models] = await Promise.all([
    probe({ ...target, cwd: target.home }),
    catalogue(target),
  ]);
  const lowered = frugalValues(readToml(path), settings, models);
  const after = lowered.reduceRight(
    (text, [key, value]) => setTomlValue(text, key, value),
    readConfig(path) ?? "",
  );
  return tuneFile(target.home, path, after);
}

/** For both families of tools, since a change of model switches between them. */
export function frugalValues(
  file: Settings,
  effective: Settings,
  models: Model[],
): [readonly string[], string | number][] {
  const threads = [KEYS.threads, KEYS.oldThreads].find((key) => numberAt(file, key) !== undefined);
  const limits = {
    atOnce: threads ? numberAt(file, threads) : numberAt(effective, KEYS.threads),
    depth: numberAt(effective, KEYS.depth) ?? 1,
    effort: exposureOf(effective, models).effort,
  };
  // Codex refuses every spawn at an effort that it does not list for the model.
  const canBeLow = childModel(effective, models)?.supported_reasoning_levels.some(
    ({ effort }) => effort === "low",
  );
  const keys = {
    atOnce: threads ?? KEYS.threads,
    depth: KEYS.depth,
    ...(canBeLow && { effort: KEYS.effort }),
  };
  // This limit outranks the other, and counts the root.
  const newer = { atOnce: (numberAt(effective, KEYS.newerThreads) ?? 0) - 1 };
  return [
    ...lowerings(limits, keys),
    ...lowerings(newer, { atOnce: KEYS.newerThreads }).map(([key, children]): [readonly string[], number] => [
      key,
      Number(children) + 1,
    ]),
  ];
}

/** Codex reads the first of these that has any text, so a new one must not be the first. */
export function instructions({ home }: Target): string {
  const override = join(home, "AGENTS.override.md");
  return readConfig(override)?.trim() ? override : join(home, "AGENTS.md");
}
