import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env, Situation } from "@gate/core";
import { type LaunchFlags, readLaunch, readSettings, situationOfLaunch } from "@gate/node";
import { POLICY_FILE, TOOL } from "../facts.js";
import { savedRulesPath } from "../home.js";

const FLAGS: LaunchFlags = {
  headless: ["-p", "--prompt"],
  interactive: ["-i", "--prompt-interactive"],
  embedded: ["--acp", "--experimental-acp"],
};

const NO_POLICY = {
  cause: "the rules through which Gemini CLI asks are missing",
  remedy: "The user can run gate-doctor",
};

export async function situationOf(home: string, env: Env): Promise<Situation> {
  const hasPolicy = env.GATE_EXTENSION && existsSync(join(env.GATE_EXTENSION, POLICY_FILE));
  return {
    ...situationOfLaunch(readLaunch(env.GATE_HOST_PID), FLAGS),
    ...(!hasPolicy && { canAsk: "no", obstacle: NO_POLICY }),
    hostGrant: await alwaysStands(home),
    // A session grant or an allow rule answers without a trace, so a limit can only block.
    grantsAnswerEverything: true,
  };
}

async function alwaysStands(home: string): Promise<boolean> {
  const text = readSettings(savedRulesPath(home));
  if (!text?.includes(TOOL)) return false;
  const { isAlways, parseRules } = await import("../rules.js");
  return parseRules(text).rules.some((rule) => isAlways(rule) && (rule.modes?.includes("default") ?? true));
}
