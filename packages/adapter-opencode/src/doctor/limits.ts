// OpenCode's own limits on subagents: what they are, and how to lower them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Change, type Check, messageOf, type Target } from "@gate/core";
import {
  type Exposure,
  exposureCheck,
  lowerings,
  readConfig,
  setJsoncValue,
  tuneFile,
  valueAt,
  warn,
} from "@gate/node/setup";
import { agentFiles, childAgents } from "./agents.js";
import {
  isSet,
  isVersion2,
  limitOf,
  projectFolders,
  type Source,
  serverSettings,
  spellings,
} from "./config.js";

/** A setting, and the profile's file in which it belongs. */
type Edit = { file: string; keys: string[]; value: unknown };

export function exposure(target: Target): Check {
  try {
    return exposureCheck(exposureOf(target));
  } catch (error) {
    return warn("exposure", messageOf(error), "mend that setting");
  }
}

function exposureOf(target: Target): Exposure {
  const sources = serverSettings(target);
  const folders = [target.home, ...projectFolders(target).map((folder) => join(folder, ".opencode"))];
  const agents = childAgents([...sources, ...folders.flatMap(agentFiles)]);
  const across = (key: "model" | "effort", otherwise: string) =>
    [...new Set(agents.map((agent) => agent[key] ?? otherwise))].join(" or ") || undefined;
  const steps = Math.max(0, ...agents.map((agent) => agent.steps ?? Number.POSITIVE_INFINITY));
  return {
    steps: Number.isFinite(steps) ? steps : undefined,
    depth: depthIn(target, sources)?.value ?? 1,
    effort: across("effort", "the parent's"),
    model: across("model", "the parent's model"),
  };
}

export async function tune(target: Target): Promise<Change[]> {
  const { home } = target;
  const [json, jsonc] = spellings(home, "opencode");
  const all = serverSettings(target);
  // What comes later, such as a project's settings, wins over the profile whatever it says.
  const sources = all.slice(0, all.findIndex(([name]) => name === jsonc) + 1);
  const own = sources.filter(([name]) => name === json || name === jsonc);
  const file = existsSync(jsonc) ? jsonc : json;
  const edits = [...stepEdits(target, sources, own, file), ...depthEdits(target, sources, own, file)];

  return [...new Set(edits.map((edit) => edit.file))].flatMap((path) => {
    const after = edits
      .filter((edit) => edit.file === path)
      .reduceRight((text, { keys, value }) => setJsoncValue(text, keys, value), readConfig(path) ?? "");
    return tuneFile(home, path, after);
  });
}

export function instructions(target: Target): string {
  const { home, userHome, env } = target;
  const [path, fallback] = [join(home, "AGENTS.md"), join(userHome, ".claude", "CLAUDE.md")];
  const fallsBack =
    !isVersion2(target) &&
    ![env.OPENCODE_DISABLE_CLAUDE_CODE, env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT].some(isSet);
  if (fallsBack && !existsSync(path) && existsSync(fallback))
    throw new Error(`a new ${path} would hide ${fallback} from OpenCode. Copy that file there first`);
  return path;
}

function stepEdits({ home }: Target, sources: Source[], own: Source[], file: string): Edit[] {
  const markdown = agentFiles(home);
  const holder = (among: Source[], name: string) =>
    among
      .flatMap(([path, settings]) => ["agent", "agents"].map((key) => ({ path, key, settings })))
      .findLast(({ key, settings }) => valueAt(settings, [key, name]));
  return childAgents(sources)
    .filter(({ name, onlyChild }) => onlyChild && !holder(markdown, name))
    .flatMap(({ name, steps }) => {
      // Within a file, an entry under one spelling hides the entry under the other.
      const { path = file, key = "agent" } = holder(own, name) ?? {};
      return lowerings({ steps }, { steps: [key, name, "steps"] }).map(([keys, value]) => ({
        file: path,
        keys,
        value,
      }));
    });
}

function depthEdits(target: Target, sources: Source[], own: Source[], file: string): Edit[] {
  const depth = depthIn(target, sources);
  if (!depth) return [];
  const path = own.some(([name]) => name === depth.source) ? depth.source : file;
  return lowerings({ depth: depth.value }, { depth: depth.keys }).map(([keys, value]) => ({
    file: path,
    keys,
    value,
  }));
}

function depthIn(target: Target, sources: Source[]) {
  const nested = ["experimental", "subagent_depth"];
  // OpenCode 2 takes `experimental` whole from the last source that has it.
  const [read, spelt] = isVersion2(target)
    ? [sources.filter(([, { experimental }]) => experimental).slice(-1), [nested]]
    : [sources, [nested, ["subagent_depth"]]];
  return read
    .flatMap(([source, settings]) =>
      spelt.flatMap((keys) => {
        const value = limitOf(valueAt(settings, keys), `${keys.join(".")} in ${source}`);
        return value === undefined ? [] : { source, keys, value };
      }),
    )
    .at(-1);
}
