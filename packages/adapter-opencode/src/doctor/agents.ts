// The agents that can run as children, from the settings and from Markdown files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { parseYamlConfig } from "@gate/node/setup";
import { limitOf, type Settings, type Source } from "./config.js";

interface Agent {
  name: string;
  /** It cannot be the parent's agent too. */
  onlyChild: boolean;
  steps?: number;
  model?: string;
  effort?: string;
}

const BUILT_IN = {
  general: "subagent",
  explore: "subagent",
  build: "primary",
  plan: "primary",
  title: "primary",
  summary: "primary",
  compaction: "primary",
};
const FRONTMATTER = /^\ufeff?---[ \t]*\r?\n(.*?)\r?\n---/s;
const WANTED = /^(?:mode|steps|maxSteps|model|variant|reasoningEffort|disabled?):.*/gm;

/** Both lines read both spellings, `agent` and `agents`. */
export function childAgents(sources: Source[]): Agent[] {
  const merged = new Map(
    Object.entries(BUILT_IN).map(([name, mode]): [string, Settings] => [name, { mode }]),
  );
  for (const [, { agent, agents }] of sources) {
    for (const [name, given] of [agent, agents].flatMap((map) => Object.entries(Object(map)))) {
      const { maxSteps, ...rest } = Object(given);
      merged.set(name, { ...merged.get(name), ...(maxSteps && { steps: maxSteps }), ...rest });
    }
  }
  return [...merged]
    .filter(([, { mode, disable, disabled }]) => mode !== "primary" && !disable && !disabled)
    .map(([name, { mode, steps, model, variant, reasoningEffort }]) => ({
      name,
      onlyChild: mode === "subagent",
      steps: limitOf(steps, `"steps" of the agent ${name}`),
      model: model ? nameOf(model) : undefined,
      effort: [reasoningEffort, variant].find((effort) => typeof effort === "string"),
    }));
}

/** Each Markdown agent of a config folder, as settings of its own. */
export function agentFiles(folder: string): Source[] {
  return [join(folder, "agent"), join(folder, "agents")].filter(existsSync).flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".md") && existsSync(join(root, file)))
      .map((file): Source => {
        const [path, name] = [join(root, file), file.slice(0, -".md".length).replaceAll(sep, "/")];
        return [path, { agent: { [name]: frontmatterOf(path) } }];
      }),
  );
}

// OpenCode forgives a description that is not valid YAML, so only the wanted lines are parsed.
function frontmatterOf(path: string): Settings {
  const lines = readFileSync(path, "utf8").match(FRONTMATTER)?.[1]?.match(WANTED) ?? [];
  try {
    return parseYamlConfig(lines.join("\n"));
  } catch {
    throw new Error(`the frontmatter of ${path} is not valid YAML`);
  }
}

function nameOf(model: unknown): string {
  const { providerID, model: id } = Object(model);
  return providerID ? `${providerID}/${id}` : String(model);
}
