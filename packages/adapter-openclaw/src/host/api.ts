// The little of OpenClaw's plugin interface that gate uses.

export interface SessionEntry {
  sessionId?: string;
  spawnedBy?: string;
  spawnedCwd?: string;
  lifecycleRevision?: string;
  modelProvider?: string;
  model?: string;
  providerOverride?: string;
  modelOverride?: string;
}

export interface CommandContext {
  args?: string;
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
}

export interface ToolEvent {
  toolName: string;
  toolKind?: string;
  params?: unknown;
  result?: unknown;
}

export interface PluginApi {
  /** Where the plugin is installed. The code itself runs from a temporary copy. */
  rootDir?: string;
  config: unknown;
  logger: { warn(message: string): void };
  runtime: {
    version?: string;
    config?: { current?(): unknown };
    state: { resolveStateDir(): string };
    agent?: {
      resolveAgentWorkspaceDir?(config: unknown, agentId: string): string;
      session?: {
        getSessionEntry?(scope: { agentId: string; sessionKey: string }): SessionEntry | undefined;
      };
    };
  };
  on(
    hook: "before_tool_call" | "after_tool_call",
    handler: (event: ToolEvent, context: unknown) => unknown,
    options?: { priority: number },
  ): void;
  on(hook: "llm_output", handler: (event: unknown, context: unknown) => unknown): void;
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: boolean;
    requireAuth: boolean;
    requiredScopes: string[];
    handler(context: CommandContext): Promise<{ text: string }>;
  }): void;
}

export function configOf(api: PluginApi): unknown {
  return api.runtime.config?.current?.() ?? api.config;
}
