import { join } from "node:path";
import type { Capability } from "@gate/detect";

export const PLUGIN = "delegation-gate";

export const APPROVE: Capability = {
  host: "OpenClaw",
  action: "ask on a plugin's behalf",
  range: ">=2026.3.28",
  remedy: "The user can update OpenClaw to 2026.3.28 or later",
};

export const BLOCK: Capability = {
  host: "OpenClaw",
  action: "let a plugin stop a tool call",
  range: ">=2026.2.1",
  remedy: "openclaw update",
};

/** The releases known to tell a hook who asked for the run, so that silence means nobody did. */
export const NAMES_REQUESTER = ">=2026.9.6";

/** The releases known to take a question of 512 characters. Earlier ones take 256. */
export const LONG_QUESTIONS = ">=2026.7.1";

/** The releases known to offer the model `sessions_spawn` only through Tool Search, by default. */
export const TOOL_SEARCH = ">=2026.9.6";

/** The releases known to take the setting without which a plugin is not told of token use. */
export const GUARDS_USAGE = ">=2026.5.7";
export const USAGE_ACCESS = ["plugins", "entries", PLUGIN, "hooks", "allowConversationAccess"];

export function pluginFolder(home: string): string {
  return join(home, "extensions", PLUGIN);
}
