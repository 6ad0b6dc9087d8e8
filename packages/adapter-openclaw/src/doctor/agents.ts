// What a config says of its agents.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Target } from "@gate/core";
import { expand } from "../profiles.js";
import { at, type Fields, isFields, text } from "../values.js";
import { type Config, openConfig } from "./config.js";

/** Older releases keep a list, and newer ones a map. */
export function agentsOf(config: Config): Fields[] {
  const mapped = Object.entries(Object(config.get("agents", "entries")));
  const listed = [config.get("agents", "list")].flat();
  return [...mapped.map(([id, agent]) => ({ ...Object(agent), id })), ...listed].filter(isFields);
}

/** The workspace of the agent that answers unless another is named. */
export function workspaceOf({ home, env, userHome, cwd }: Target, config: Config): string {
  const agents = agentsOf(config);
  const named = config.get("agents", "defaults", "systemAgent", "agentId") ?? "main";
  const agent =
    agents.find((it) => it.default === true) ?? agents.find(({ id }) => id === named) ?? agents[0];
  const pathIn = (value: unknown) => text(value) && expand(String(value).trim(), userHome, cwd);
  const [own, shared] = [at(agent, "workspace"), config.get("agents", "defaults", "workspace")].map(pathIn);
  if (own) return own;
  if (agents.length > 1 && config.get("agents", "ownership") === "explicit")
    return shared ? join(shared, String(agent?.id)) : join(home, `workspace-${agent?.id}`);
  return shared ?? pathIn(env.OPENCLAW_WORKSPACE_DIR) ?? join(home, "workspace");
}

export function instructions(target: Target): string {
  const path = join(workspaceOf(target, openConfig(target)), "AGENTS.md");
  // OpenClaw writes its own instructions only where there is no such file.
  if (!existsSync(path)) throw new Error(`${path} does not exist yet. Run openclaw setup, which writes it`);
  return path;
}
