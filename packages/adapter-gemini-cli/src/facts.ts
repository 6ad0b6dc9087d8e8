export const NAME = "delegation-gate";
export const HOOK_NAMES = [NAME, `${NAME}-count`];
export const TOOL = "invoke_agent";

/** Below the extension's folder. */
export const POLICY_FILE = "policies/gate.toml";

/** The agents that the policy names. */
export const BUILT_IN_AGENTS = ["generalist", "codebase_investigator", "cli_help", "browser_agent"];
