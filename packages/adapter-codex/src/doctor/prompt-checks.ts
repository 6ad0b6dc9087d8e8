// Will the person be asked, and does the mode that they set reach the hook?
import { join } from "node:path";
import { type Check, MODE_VARIABLE, type Policy, type Target } from "@gate/core";
import { readEnvVariable } from "@gate/node";
import { pass, warn } from "@gate/node/setup";
import type { Findings } from "./probe.js";
import { configPath, MARKETPLACE, PLUGIN, type Settings, tableAt } from "./profile.js";

export async function promptChecks(target: Target, config: Settings, findings: Findings, policy: Policy) {
  const policyFile = join(target.home, "gate.yaml");
  const envFile = join(target.home, ".env");
  const shadows = (await readEnvVariable(target.home, MODE_VARIABLE))?.trim().toLowerCase();
  return [
    approvals(target, config, findings, policy),
    tableAt(findings.settings, "features").daemon_auto_start === false
      ? pass("shared-daemon", "Codex starts no shared daemon")
      : warn(
          "shared-daemon",
          `terminal sessions share a daemon, which ignores a ${MODE_VARIABLE} set for one run`,
          `set the mode in ${policyFile}, or start that run with codex --no-daemon`,
        ),
    ...(shadows === undefined || shadows === "block"
      ? []
      : [
          warn(
            "mode-shadowed",
            `${envFile} overrides the shell's ${MODE_VARIABLE}`,
            `remove it from ${envFile}`,
          ),
        ]),
  ];
}

function approvals(
  { home }: Target,
  config: Settings,
  { settings, projectFileOf }: Findings,
  policy: Policy,
): Check {
  const id = "approvals";
  const file = projectFileOf("approval_policy") ?? configPath(home);
  if (settings.approval_policy === "never" && policy.yolo === "allow" && policy.mode === "approve") {
    return warn(
      id,
      'approval_policy = "never" is a yolo mode, so subagents start unasked up to the ceiling',
      `remove it from ${file}, or set yolo: block in ${join(home, "gate.yaml")}`,
    );
  }
  if (tableAt(settings, "approval_policy", "granular").mcp_elicitations === false)
    return warn(id, "Codex declines gate's question unseen", `set mcp_elicitations = true in ${file}`);
  if (tableAt(config, "plugins", PLUGIN, "mcp_servers", MARKETPLACE).enabled === false)
    return warn(id, "the server that puts the question is disabled", `enable it in ${configPath(home)}`);
  return pass(id, "no setting lets subagents past the question, or hides it");
}
