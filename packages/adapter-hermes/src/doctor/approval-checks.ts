// Which of Hermes's settings would answer in the person's place?
import { join } from "node:path";
import { type Check, MODE_VARIABLE, type Policy, parseMode, type Target } from "@gate/core";
import { profilePolicyPath, readEnvVariable } from "@gate/node";
import { pass, warn } from "@gate/node/setup";
import type { Config } from "../config.js";
import { hasAgentJobs } from "../cron-jobs.js";
import { approvesUnattended, isOn } from "../facts.js";
import { hermesCommand } from "./commands.js";
import { switchSource } from "./rehearse.js";

export async function approvalChecks(target: Target, config: Config, policy: Policy): Promise<Check[]> {
  const shadowing = await modeShadowing(target);
  if (policy.mode === "block") return [shadowing];

  const policyFile = profilePolicyPath(target.home);
  const set = (setting: string) => hermesCommand(target, `config set ${setting}`);
  const yolo = await switchSource(target, "HERMES_YOLO_MODE");
  // YAML 1.1 reads a bare `off` as false.
  const approvalsOff = ["off", "false"].includes(String(config.get("approvals.mode")).trim().toLowerCase());
  const optIns = ["cron_mode", "single_query_mode", "unattended_mode"]
    .map((key) => `approvals.${key}`)
    .filter((key) => approvesUnattended(config.get(key)));
  const autoApproves =
    isOn(config.get("delegation.subagent_auto_approve")) &&
    Number(config.get("delegation.max_spawn_depth")) > 1;

  return [
    shadowing,
    yolo && policy.yolo === "allow"
      ? warn(
          "yolo",
          `HERMES_YOLO_MODE in ${yolo} lets subagents start unasked, up to the ceiling`,
          `add "yolo: block" to ${policyFile}`,
        )
      : pass("yolo", "no standing yolo mode lets subagents through"),
    approvalsOff && policy.yolo === "allow"
      ? warn(
          "approvals-mode",
          "approvals.mode is off, which after Hermes 0.20.3 acts as yolo",
          set("approvals.mode manual"),
        )
      : pass("approvals-mode", "approvals.mode lets no subagent through"),
    optIns.length > 0
      ? warn(
          "unattended-approval",
          `${optIns.join(" and ")} lets unattended runs delegate, up to the ceiling`,
          optIns.map((key) => set(`${key} deny`)).join(" && "),
        )
      : pass("unattended-approval", "Hermes approves nothing for unattended runs"),
    hasAgentJobs(target.home)
      ? warn(
          "cron-jobs",
          "this profile has cron jobs, which an allowance or a grant lets delegate unwatched",
          `add "mode: block" to ${policyFile}`,
        )
      : pass("cron-jobs", "no cron job runs an agent"),
    autoApproves
      ? warn(
          "subagent-auto-approve",
          "subagents can delegate and approve their own commands; gate does not take that as a yes",
          set("delegation.subagent_auto_approve false"),
        )
      : pass("subagent-auto-approve", "no subagent that can delegate approves for itself"),
  ];
}

async function modeShadowing({ home, env }: Target): Promise<Check> {
  const inFile = await readEnvVariable(home, MODE_VARIABLE);
  const id = "mode-shadowed";
  if (inFile === undefined || parseMode(inFile).mode === "block")
    return pass(id, "nothing hides a block set in the shell");
  const hidden =
    parseMode(env[MODE_VARIABLE]).mode === "block"
      ? "hides this shell's block"
      : "would hide a block set in the shell";
  return warn(
    id,
    `${MODE_VARIABLE} in the profile's .env ${hidden}`,
    `remove it from ${join(home, ".env")}; approve is the default`,
  );
}
