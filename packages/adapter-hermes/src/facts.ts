import type { Capability } from "@gate/detect";

export const PLUGIN = "delegation-gate";

export const RULE_KEY = "delegate_task:spawn-subagents";

/** The entry that Hermes adds to `command_allowlist` when a person answers "always". */
export const ALWAYS_ENTRY = `plugin_rule:${RULE_KEY}`;

export const APPROVE: Capability = {
  host: "Hermes",
  action: "ask on a plugin's behalf",
  range: ">=0.18.1",
  remedy: "The user can update Hermes to 0.18.1 or later",
};

/** The releases whose source was run. Later ones are assumed to differ wherever they are reported to. */
export const STUDIED = "<=0.20.3";

/** How Hermes reads `cron_mode` and its like. A bare `off` or `yes` is a boolean by then, and denies. */
export function approvesUnattended(setting: unknown): boolean {
  return (
    typeof setting === "string" && ["approve", "allow", "yes", "off"].includes(setting.trim().toLowerCase())
  );
}

/** How Hermes reads a switch. */
export function isOn(setting: unknown): boolean {
  return ["1", "true", "yes", "on"].includes(String(setting).trim().toLowerCase());
}
