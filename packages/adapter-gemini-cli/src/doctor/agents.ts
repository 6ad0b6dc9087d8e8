import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Target } from "@gate/core";
import { parseYamlConfig } from "@gate/node/setup";
import * as v from "valibot";
import { filesAt } from "./files.js";

/** An agent that runs on this machine, with the limits in its definition. */
export interface Agent {
  name: string;
  maxTurns: number;
  maxTimeMinutes: number;
  inProject?: boolean;
}

const BUILT_IN: Agent[] = [
  { name: "generalist", maxTurns: 20, maxTimeMinutes: 10 },
  { name: "codebase_investigator", maxTurns: 50, maxTimeMinutes: 10 },
  { name: "cli_help", maxTurns: 10, maxTimeMinutes: 3 },
  { name: "browser_agent", maxTurns: 50, maxTimeMinutes: 10 },
];

const definitionSchema = v.object({
  name: v.string(),
  kind: v.optional(v.literal("local")),
  agent_card_url: v.optional(v.never()),
  agent_card_json: v.optional(v.never()),
  max_turns: v.optional(v.number(), 30),
  timeout_mins: v.optional(v.number(), 10),
});

/** Of those that share a name, Gemini CLI takes the first. */
export function localAgents(target: Target): Agent[] {
  const custom = definitions(target).flatMap(({ path, inProject }) => {
    const result = v.safeParse(definitionSchema, frontMatter(path));
    if (!result.success || basename(path).startsWith("_")) return [];
    const { name, max_turns: maxTurns, timeout_mins: maxTimeMinutes } = result.output;
    return [{ name, maxTurns, maxTimeMinutes, inProject }];
  });
  return [...BUILT_IN, ...custom];
}

/** Every name that might be a custom agent's, remote ones included. */
export function customNames(target: Target): string[] {
  return definitions(target).flatMap(
    ({ path }) => readFileSync(path, "utf8").match(/(?<=^[ \t-]*name:[ \t]*["']?)[\w-]+/gm) ?? [],
  );
}

function definitions({ home, cwd }: Target): { path: string; inProject: boolean }[] {
  const folder = join(home, "extensions");
  const extensions = (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name));
  const shared = [home, ...extensions];
  return [...new Set([join(cwd, ".gemini"), ...shared])].flatMap((owner) =>
    filesAt(join(owner, "agents"), ".md").map((path) => ({ path, inProject: !shared.includes(owner) })),
  );
}

/** Gemini CLI loads no agent from a file where this does not parse. */
function frontMatter(path: string): unknown {
  const [, yaml = ""] = readFileSync(path, "utf8").match(/^\ufeff?---\s*\n([\s\S]*?\n)---/) ?? [];
  try {
    return parseYamlConfig(yaml);
  } catch {
    return undefined;
  }
}
