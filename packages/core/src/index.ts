export type {
  /** Why children may start. */
  AllowReason,
  /** Why a person is asked. */
  AskReason,
  /** Why children may not start. */
  BlockReason,
  Standing,
} from "./decide.js";
export {
  /** 24 hours, in milliseconds. */
  DAY,
  /** A whole number with a unit, such as `30m`. */
  type Duration,
} from "./duration.js";
export { createGate, type Gate } from "./gate.js";
export { type Delegation, DelegationRefusedError } from "./guard.js";
export type { Host, HostEvent, Place } from "./host.js";
export {
  /** The programs that are known to run an agent from the shell. */
  LAUNCHERS,
  type Launcher,
  launchPattern,
} from "./launchers.js";
export {
  /** The environment variable that can force block mode. */
  MODE_VARIABLE,
  /** Whether a person may approve, or everything is refused. */
  type Mode,
  parseMode,
} from "./mode.js";
export {
  /** The policy where nothing is set. */
  DEFAULT_POLICY,
  type Layer,
  /** A policy, with the source of each value. */
  type MergedPolicy,
  mergePolicy,
  /** The rules by which a gate decides. */
  type Policy,
} from "./policy.js";
export { preview, type Room } from "./preview.js";
export type { Answer, Call, Child, Grant, Outcome, Request, Usage } from "./request.js";
export { ruleKey } from "./rule-key.js";
export type {
  Change,
  Check,
  /** Environment variables. */
  Env,
  /** What an adapter finds in one profile. */
  Inspection,
  Machine,
  /** One configuration home of a runtime. */
  Profile,
  Rehearsal,
  /** The half of an adapter that finds, installs, checks and rehearses. */
  Runtime,
  Stage,
  Target,
  /** One call that the scripted model makes. */
  ToolCall,
} from "./runtime.js";
export type { GateSettings } from "./settings.js";
export {
  /** A person is there, and can be asked. */
  ATTENDED,
  /** A truth that a host may not know. */
  type Fact,
  /** A boolean as a fact. Null and undefined are unknown. */
  fact,
  type Obstacle,
  type Situation,
  /** Nobody is there. */
  UNATTENDED,
} from "./situation.js";
export { type Book, createMemoryStore, type DecisionEvent, type LogEvent, type Store } from "./store.js";
export {
  applyEntry,
  /** One record of a book. */
  type Entry,
  /** The tally of a book with no entries. */
  emptyTally,
  /** All that a decision needs from a book. */
  type Tally,
} from "./tally.js";
export {
  /** The message of whatever was thrown. */
  messageOf,
  /** A count with its noun, such as `2 subagents`. */
  plural,
  /** Untrusted text as one safe line of at most this length. */
  shorten,
} from "./text.js";
export { failure, type Question, type Refusal, type Verdict } from "./verdict.js";
export {
  /** A policy's window in words, such as `this hour`. */
  period,
} from "./wording.js";
