import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { readEnvVariable } from "@gate/node";
import { copyTree } from "@gate/node/setup";
import { stringify } from "yaml";
import { openConfig } from "../config.js";
import { isOn, PLUGIN } from "../facts.js";
import { pluginFolder } from "./plugin-folder.js";
import { delegatingPlatforms } from "./toolsets.js";

const SAFE_MODE = "HERMES_SAFE_MODE";

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".hermes");
  const config = openConfig(target.home);
  const numbers = (section: string, keys: string[]) =>
    Object.fromEntries(
      keys
        .map((key) => [key, Number(config.get(`${section}.${key}`) ?? Number.NaN)])
        .filter(([, value]) => !Number.isNaN(value)),
    );
  const listed = (key: string) => config.list(`plugins.${key}`).filter((name) => name === PLUGIN);
  const isOff = delegatingPlatforms(target.home, config).length === 0;

  const settings = {
    model: {
      provider: "custom",
      default: "scripted",
      base_url: `${stage.modelUrl}/v1`,
      api_key: "sk-made-up",
      context_length: 128_000,
    },
    security: { tirith_enabled: false },
    delegation: numbers("delegation", [
      "max_concurrent_children",
      "max_iterations",
      "max_spawn_depth",
      "child_timeout_seconds",
    ]),
    // Where only a chat platform or cron delegates, the terminal stands in for it with the default toolsets.
    ...(isOff && {
      platform_toolsets: { cli: config.get("platform_toolsets.cli") },
      agent: { disabled_toolsets: config.list("agent.disabled_toolsets") },
    }),
    ...(copy === "gated" && {
      plugins: {
        enabled: listed("enabled"),
        disabled: listed("disabled"),
        isolation: config.get("plugins.isolation"),
        ...numbers("plugins", ["hook_callback_timeout", "load_timeout_seconds"]),
      },
    }),
  };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.yaml"), stringify(settings, { version: "1.1" }));
  if (copy === "gated") copyTree(pluginFolder(target.home), pluginFolder(home), [".git"]);

  return {
    home,
    env: {
      HERMES_HOME: home,
      HERMES_DISABLE_LAZY_INSTALLS: "1",
      [SAFE_MODE]: copy === "gated" && (await switchSource(target, SAFE_MODE)) ? "1" : undefined,
    },
    headless: (prompt) => ["-z", prompt],
    interactive: ["chat"],
    delegate(goals) {
      const input = goals.length === 1 ? { goal: goals[0] } : { tasks: goals.map((goal) => ({ goal })) };
      return [{ name: "delegate_task", input }];
    },
  };
}

/** Where a switch is turned on, if it is. The profile's `.env` overrides the shell. */
export async function switchSource({ home, env }: Target, name: string): Promise<string | undefined> {
  const inFile = await readEnvVariable(home, name);
  if (!isOn(inFile ?? env[name])) return undefined;
  return inFile === undefined ? "this shell" : join(home, ".env");
}
