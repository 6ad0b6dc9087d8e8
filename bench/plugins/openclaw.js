// The built plugin, registered as OpenClaw would. The session store is OpenClaw's, so its time is left out.
import { createRequire } from "node:module";

export default async ({ home, cwd }) => {
  const load = createRequire(import.meta.url);
  const { default: plugin } = load("../../packages/adapter-openclaw/dist/assets/openclaw/index.cjs");
  const hooks = {};
  plugin.register({
    config: { agents: { defaults: { model: { primary: "anthropic/opus" } } } },
    runtime: {
      version: "2026.9.6",
      state: { resolveStateDir: () => home },
      agent: { resolveAgentWorkspaceDir: () => cwd, session: { getSessionEntry: () => ({}) } },
    },
    on(name, handler) {
      hooks[name] = handler;
    },
    registerCommand() {},
  });

  const context = (id) => ({
    agentId: "main",
    sessionKey: `agent:main:${id}`,
    sessionId: `session-${id}`,
    runId: `run-${id}`,
    toolCallId: `call-${id}`,
    requester: { channel: "webchat", senderIsOwner: true },
  });
  const spawn = { toolName: "sessions_spawn", params: { task: "Audit the billing code and report" } };
  const read = [{ toolName: "read", params: { path: "README.md" } }, context("other")];
  return {
    delegate: (id) => hooks.before_tool_call(spawn, context(id)),
    other: () => hooks.before_tool_call(...read),
  };
};
