import { join } from "node:path";
import { readSettings } from "@gate/node";
import type { Config } from "../config.js";
import { hasAgentJobs } from "../cron-jobs.js";

// A gateway serves each platform that has variables in the profile's `.env`.
const PLATFORM_VARIABLE =
  /^\s*(?:export\s+)?(API_SERVER|BLUEBUBBLES|DINGTALK|DISCORD|EMAIL|FEISHU|GOOGLE_CHAT|IRC|LINE|MATRIX|MATTERMOST|NTFY|SIGNAL|SLACK|SMS|TEAMS|TELEGRAM|WEBHOOK|WECOM|WEIXIN|WHATSAPP)_\w+[ \t]*=[ \t]*\S/gm;

/** The platforms in use that offer `delegate_task`. `hermes tools disable` switches off only one at a time. */
export function delegatingPlatforms(home: string, config: Config): string[] {
  if (config.list("agent.disabled_toolsets").includes("delegation")) return [];
  const variables = readSettings(join(home, ".env")) ?? "";
  const inUse = new Set([
    "cli",
    ...(hasAgentJobs(home) ? ["cron"] : []),
    ...[...variables.matchAll(PLATFORM_VARIABLE)].map(([, name]) => String(name).toLowerCase()),
    ...["platforms", "gateway.platforms"].flatMap((key) => Object.keys(config.get(key) ?? {})),
  ]);
  return [...inUse].filter((platform) => {
    const toolsets = config.get(`platform_toolsets.${platform}`);
    return (
      !Array.isArray(toolsets) || toolsets.some((name) => /^(delegation|coding|all|\*|hermes-.*)$/.test(name))
    );
  });
}
