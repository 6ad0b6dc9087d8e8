// The little of Claude Code's mod interface that gate uses.

import type { TokenCounts } from "../tokens.js";

export interface Engine {
  clock: { sleep(milliseconds: number): Promise<void> };
  fs: { stat(path: string): Promise<object> };
  plugin: { root: string };
  env: { set(name: string, value: string | undefined): Promise<unknown> };
  process: {
    run(
      argv: string[],
      init?: { stdin: string },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    root(): Promise<string>;
    surfaces(): Promise<string[]>;
    version(): Promise<{ version: string }>;
    /** Keeps a headless run from exiting before the work is done. It holds up no turn. */
    waitUntil(work: Promise<unknown>): void;
  };
  ui: { ask(question: string, options: { header: string; options: string[] }): Promise<string> };
}

interface ToolCall {
  tool: string;
  tool_use_id: string;
  agentId?: string;
  skill?: string;
}

export interface ToolCheck {
  tool: string;
  /** Absent when a plugin only asks what would happen. */
  tool_use_id?: string;
  agentId?: string;
  input: { command?: string };
}

interface AgentSpawn {
  tool_use_id: string;
  description: string;
  prompt: string;
  subagentType: string;
  model?: string;
  parentModel: string;
  parentAgentId?: string;
  permissionMode?: string;
  fork: boolean;
  workflow?: { runId: string; agentIndex: number };
  resume?: { agentId: string };
}

export interface Step {
  turnId: string;
  index: number;
  model: string;
  agentId?: string;
}

interface StepResult {
  turnId: string;
  index: number;
  answer: string;
  toolUses: { name: string }[];
  stopReason: string | null;
  usage: null;
}

export interface TurnEnd {
  turnId: string;
  agentId?: string;
  usage?: TokenCounts & { model: string };
}

export type Stream = AsyncGenerator<object, StepResult>;

interface Events {
  "tool.call": [ToolCall, Promise<object>];
  "tool.check": [ToolCheck, Promise<{ decision: "allow" | "ask" | "deny"; reason?: string }>];
  "agent.spawn": [AgentSpawn, Promise<{ deny?: string; agentId?: string }>];
  "skill.prompt": [{ skill: string; source: string; frontmatter?: { context?: unknown } }, Promise<object>];
  "classic.SubagentStart": [{ agent_id: string; agent_type: string }, Promise<object>];
  "classic.SubagentStop": [{ agent_id: string }, Promise<object>];
  "turn.start": [object, Promise<object>];
  "turn.complete": [TurnEnd, Promise<object>];
  "turn.step": [Step, Stream];
}

type Handler<Name extends keyof Events, Extra = unknown> = (
  $: Engine,
  event: Events[Name][0],
  next: ((event: Events[Name][0]) => Events[Name][1]) & { signal: AbortSignal } & Extra,
) => Events[Name][1];

interface Registration<Name extends keyof Events> {
  /** Runs if the handler throws or overruns. Without it the event goes ahead. */
  catch(handler: Handler<Name, { called: boolean; error: { message?: string } }>): void;
}

export interface On {
  <Name extends keyof Events>(name: Name, handler: Handler<Name>): Registration<Name>;
  <Name extends keyof Events>(name: Name, matcher: object, handler: Handler<Name>): Registration<Name>;
}
