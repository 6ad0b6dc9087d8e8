export type { AllowReason, AskReason, BlockReason, Standing } from "./decide.js";
export { DAY, type Duration } from "./duration.js";
export { createGate, type Gate } from "./gate.js";
export { type Delegation, DelegationRefusedError } from "./guard.js";
export type { Host, HostEvent, Place } from "./host.js";
export { LAUNCHERS, type Launcher, launchPattern } from "./launchers.js";
export { MODE_VARIABLE, type Mode, parseMode } from "./mode.js";
export { DEFAULT_POLICY, type Layer, type MergedPolicy, mergePolicy, type Policy } from "./policy.js";
export { preview, type Room } from "./preview.js";
export type { Answer, Call, Child, Grant, Outcome, Request, Usage } from "./request.js";
export { ruleKey } from "./rule-key.js";
export type {
  Change,
  Check,
  Env,
  Inspection,
  Machine,
  Profile,
  Rehearsal,
  Runtime,
  Stage,
  Target,
  ToolCall,
} from "./runtime.js";
export type { GateSettings } from "./settings.js";
export { ATTENDED, type Fact, fact, type Obstacle, type Situation, UNATTENDED } from "./situation.js";
export { type Book, createMemoryStore, type DecisionEvent, type LogEvent, type Store } from "./store.js";
export { applyEntry, type Entry, emptyTally, type Tally } from "./tally.js";
export { messageOf, plural, shorten } from "./text.js";
export { failure, type Question, type Refusal, type Verdict } from "./verdict.js";
export { period } from "./wording.js";
