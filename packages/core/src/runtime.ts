// The adapter contract, second half: what `./doctor` exports. It runs only in gate-doctor and in tests.
import type { Place } from "./host.js";
import type { Policy } from "./policy.js";
import type { Obstacle } from "./situation.js";

/** Environment variables. */
export type Env = Readonly<Record<string, string | undefined>>;

/** The user's surroundings. Adapters read these, never the process's own. */
export interface Machine {
  env: Env;
  cwd: string;
  userHome: string;
}

/** One configuration home of a runtime. */
export interface Profile {
  name: string;
  home: string;
}

/** One profile of one installed runtime. */
export interface Target extends Machine, Profile {
  executable: string;
  version: string | undefined;
}

/** `id` is stable. `opens` marks a failure through which children start unasked. */
export type Check = { id: string; message: string } & (
  | { status: "pass" }
  | { status: "warn" | "fail" | "unverified"; fix: string; opens?: boolean }
);

/** What an adapter finds in one profile. */
export interface Inspection {
  checks: Check[];
  /** Why the profile offers no delegation, if it offers none. */
  off?: string;
  /** Why this host can never ask, if it cannot. */
  downgrade?: Obstacle;
  /** The host cannot ask afresh, so the ceiling and the daily limit block. */
  limitsBlock?: boolean;
}

/** One step of a plan. It is shown first, and safe to interrupt. A plan with nothing to do is empty. */
export interface Change {
  summary: string;
  edit?: { path: string; before: string; after: string };
  apply(): Promise<void>;
}

/** One call that the scripted model makes. */
export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** A throwaway machine whose model is scripted, at `modelUrl`. */
export interface Stage extends Machine {
  modelUrl: string;
}

/** A profile on a stage, and the way to run it. */
export interface Rehearsal {
  home: string;
  /** Added to the stage's environment. */
  env: Env;
  /** Arguments for a run that nobody attends, and that ends once its children have reached the model. */
  headless(prompt: string): string[];
  /**
   * For a host whose children run in a server, of which a headless run is only a client. Keeps that server
   * up from before `run` until the children have ended.
   */
  serve?<T>(launch: Pick<Machine, "env" | "cwd">, run: () => Promise<T>): Promise<T>;
  /** Marks the user messages that the host adds to a conversation by itself. */
  aside?: string;
  /** Arguments for a run in a terminal. */
  interactive: string[];
  /** The calls by which one reply of the model starts a child for each goal. */
  delegate(goals: string[]): ToolCall[];
}

/** The half of an adapter that finds, installs, checks and rehearses. */
export interface Runtime {
  id: string;
  /** The executable's name on PATH. */
  command: string;
  /** For the support table. `routes` are gated; `gaps` are the routes and policy keys that cannot be. */
  support: { name: string; tested: string[]; prompt: string; yolo: string; routes: string[]; gaps: string[] };
  /** What must be restarted for an install, an uninstall or a revoke to take effect. */
  restart: string;
  /** All that exist. The first is the one that the runtime would pick by itself. */
  profiles(machine: Machine): Profile[];
  /** For a host whose hook does not simply see the mode variable of the shell. */
  place?(target: Target): Promise<Place>;
  version(executable: string, stage: Stage): Promise<string | undefined>;
  /** Changes nothing in the profile. The stage is for probes. */
  inspect(target: Target, stage: Stage, policy: Policy): Promise<Inspection>;
  install(target: Target): Promise<Change[]>;
  uninstall(target: Target): Promise<Change[]>;
  /**
   * Copies to the stage whatever decides if the gate loads, and no credentials, MCP servers, channels, other
   * hooks, grants or policy. The `control` copy leaves the gate out. A home that is missing copies as empty.
   */
  rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal>;
  /** Lowers the host's own limits on children. It never picks a model or loosens a setting. */
  tune?(target: Target): Promise<Change[]>;
  /** The profile's file of standing instructions, to which `tune` can add a line. */
  instructions?(target: Target): string;
  /** For a host that keeps `always` itself. Without `grant`, only its own prompt can store one. */
  always?: {
    stands(target: Target): boolean;
    grant?(target: Target): Change[];
    revoke(target: Target): Change[];
  };
}
