export { type Chat, runChatCommand } from "./chat-command.js";
export { readEnvVariable } from "./env-file.js";
export { describeGrant, listGrants, parseGrant, revokeGrants, type StoredGrant } from "./grants.js";
export { type Launch, type LaunchFlags, readLaunch, situationOfLaunch } from "./launch.js";
export { type Ledger, notePath, openLedger, stateFolder } from "./ledger.js";
export {
  type LoadedPolicy,
  loadPolicy,
  profilePolicyPath,
  projectPolicyPaths,
  readPolicyFile,
} from "./load-policy.js";
export { parseEvent } from "./parse-event.js";
export { isWithin, userHomeOf } from "./paths.js";
export { handle, respond } from "./respond.js";
export { readEvent, runHook } from "./run-hook.js";
export { readSettings } from "./settings-file.js";
export { findLaunches } from "./shell/launches.js";
export { shellWatch } from "./shell/watch.js";
export { terminalPrompt } from "./terminal-prompt.js";
export { inventCallId, readRecords, type Search, settleFromTranscript } from "./transcript.js";
