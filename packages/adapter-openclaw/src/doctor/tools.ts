import type { Config } from "./config.js";

/** The names under which `tools.deny` can take away each delegating tool. */
const NAMES = [
  ["sessions_spawn", "group:sessions"],
  ["sessions_send", "group:sessions"],
  ["automations", "cron", "group:automation"],
];

/** Only the global list is read, since no agent's or provider's setting can give back what it denies. */
export function deniesDelegation(config: Config): boolean {
  const denied = config.list("tools", "deny");
  const isDenied = (name: string) =>
    denied.some((entry) => (entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry));
  return NAMES.every((names) => names.some(isDenied));
}
