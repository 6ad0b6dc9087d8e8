import { join } from "node:path";
import type { Change, Check, Target } from "@gate/core";
import { exposureCheck, lowerings, readConfig, setJsoncValue, tuneFile } from "@gate/node/setup";
import { type Agent, localAgents } from "./agents.js";
import { settingsFor } from "./settings.js";

/** That of the agent with the loosest limits. Gemini CLI has no limit on agents at once. */
export function exposure(target: Target): Check {
  const agents = localAgents(target).filter(
    ({ name }, index, all) =>
      all.findIndex((agent) => agent.name === name) === index && isEnabled(target, name),
  );
  const limits = agents.map((agent) => limitsOf(target, agent));
  const chosen = agents.flatMap(({ name }) => {
    const model = override(target, name, "modelConfig.model");
    return model ? [`${model} for ${name}`] : [];
  });
  return exposureCheck({
    steps: Math.max(0, ...limits.map(({ steps }) => steps)),
    seconds: Math.max(0, ...limits.map(({ seconds }) => seconds)),
    depth: 1,
    model: [...chosen, "the agent's own model"].join(", or "),
  });
}

export async function tune(target: Target): Promise<Change[]> {
  const path = join(target.home, "settings.json");
  // Without the files that outrank the profile's, which would hide how tight it is.
  const profile = {
    ...target,
    cwd: target.home,
    env: { ...target.env, GEMINI_CLI_SYSTEM_SETTINGS_PATH: path },
  };
  const agents = localAgents(target);
  const names = agents.filter(({ name, inProject }) => !inProject && isEnabled(profile, name));
  let text = readConfig(path) ?? "";
  for (const name of new Set(names.map(({ name }) => name))) {
    // An override applies to every agent of its name, and must loosen none.
    const limits = agents.filter((agent) => agent.name === name).map((agent) => limitsOf(profile, agent));
    const tightest = {
      steps: Math.min(...limits.map(({ steps }) => steps)),
      seconds: Math.min(...limits.map(({ seconds }) => seconds)),
    };
    for (const [key, value] of lowerings(tightest, { seconds: "maxTimeMinutes", steps: "maxTurns" })) {
      const inItsUnit = key === "maxTimeMinutes" ? Number(value) / 60 : value;
      text = setJsoncValue(text, ["agents", "overrides", name, "runConfig", key], inItsUnit);
    }
  }
  return tuneFile(target.home, path, text);
}

/** Gemini CLI reads this as well as any that `context.fileName` names. */
export function instructions({ home }: Target): string {
  return join(home, "GEMINI.md");
}

function limitsOf(target: Target, agent: Agent): { steps: number; seconds: number } {
  const limit = (key: "maxTurns" | "maxTimeMinutes") =>
    Number(override(target, agent.name, `runConfig.${key}`) ?? agent[key]);
  return { steps: limit("maxTurns"), seconds: limit("maxTimeMinutes") * 60 };
}

function isEnabled(target: Target, name: string): boolean {
  return Boolean(override(target, name, "enabled") ?? name !== "browser_agent");
}

function override(target: Target, name: string, key: string): unknown {
  return settingsFor(target, `agents.overrides.${name}.${key}`).at(-1)?.value;
}
