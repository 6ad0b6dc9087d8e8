export { type Chat, runChatCommand } from "./chat-command.js";
export { readEnvVariable } from "./env-file.js";
export {
  /** What a grant allows, in words. */
  describeGrant,
  /** The grants that stand in a ledger. */
  listGrants,
  parseGrant,
  /** Takes these grants back. */
  revokeGrants,
  /** A grant that stands, with its session and time. */
  type StoredGrant,
} from "./grants.js";
export {
  /** How a host's process was started. */
  type Launch,
  type LaunchFlags,
  readLaunch,
  situationOfLaunch,
} from "./launch.js";
export {
  type Ledger,
  openLedger,
  /** Gate's folder in a profile's home. */
  stateFolder,
} from "./ledger.js";
export {
  /** The effective policy, with its sources and warnings. */
  type LoadedPolicy,
  loadPolicy,
  /** The path of a profile's `gate.yaml`. */
  profilePolicyPath,
  projectPolicyPaths,
  /** One file's settings, or undefined if it is missing. Rejects on a fault. */
  readPolicyFile,
} from "./load-policy.js";
export { parseEvent } from "./parse-event.js";
export { handle, respond } from "./respond.js";
export { readEvent, runHook } from "./run-hook.js";
export { readSettings } from "./settings-file.js";
export { shellWatch } from "./shell/watch.js";
export { terminalPrompt } from "./terminal-prompt.js";
export { inventCallId, type Search, settleFromTranscript } from "./transcript.js";
export { userHomeOf } from "./user-home.js";
