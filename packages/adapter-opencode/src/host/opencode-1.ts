import { messageOf } from "@gate/core";
import { createGuard } from "./guard.js";
import { lineageOf, type Model, modelOf, type Session } from "./lineage.js";
import { meter } from "./usage.js";

export interface Context1 {
  directory: string;
  client: { session: { get(options: { path: { id: string } }): Promise<{ data?: Session }> } };
}

interface Config {
  agent?: Record<string, { model?: string; steps?: number } | undefined>;
}

interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Task {
  description?: unknown;
  prompt?: unknown;
  subagent_type?: unknown;
  task_id?: unknown;
}

interface Part extends Task {
  id: string;
  messageID: string;
  type: string;
  agent?: string;
  model?: { providerID: string; modelID: string };
}

interface Event {
  type?: string;
  properties?: {
    sessionID?: string;
    part?: Partial<ToolCall> & { state?: { status: string; error?: string } };
  };
}

const TOOL = "task";
const SHELL = "bash";

/**
 * `tool.execute.before` sees every way to start a child. The `task` permission does not: mentions and
 * subtask commands skip it, `--auto` answers it, and a rule for it hands children the tool.
 */
export function hooksFor1(home: string, { directory, client }: Context1) {
  const headless = process.argv.slice(2).some((word) => word === "run" || word === "serve");
  const guard = createGuard(home, directory, headless ? "nobody" : "other-client");
  const getSession = async (id: string) => (await client.session.get({ path: { id } })).data;
  /** Subtasks of commands that have their yes, and have not yet reached the tool. */
  const admitted: { session: string; prompt: unknown }[] = [];
  let config: Config = {};

  function admit(session: string, id: string, route: string, task: Task, model?: Model): Promise<void> {
    return guard.admit({ session, id }, async () => {
      const lineage = await lineageOf(session, getSession);
      const agent = config.agent?.[String(task.subagent_type)];
      const cost = { ...modelOf(agent?.model ?? model, lineage[0]), steps: agent?.steps };
      const { description, prompt, task_id: resumes } = task;
      return {
        lineage,
        route,
        work: { kind: "child", description, prompt, resumed: Boolean(resumes), ...cost },
      };
    });
  }

  // A subtask that the tool's hook refuses stays in the session, and is tried again at every later message.
  // So it is decided before the message is stored, and a refused one becomes plain text for the parent.
  async function admitSubtask(session: string, part: Part): Promise<object> {
    const { id, messageID, prompt, agent, model } = part;
    try {
      const chosen = model && { providerID: model.providerID, id: model.modelID };
      await admit(session, id, "command", { ...part, subagent_type: agent }, chosen);
      await guard.finish({ session, id });
      admitted.push({ session, prompt });
      return part;
    } catch (error) {
      return { id, messageID, sessionID: session, type: "text", text: `${prompt}\n\n${messageOf(error)}` };
    }
  }

  return {
    async config(loaded: Config) {
      config = loaded;
    },

    async "chat.message"({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }) {
      const decided = parts.map((part) => (part.type === "subtask" ? admitSubtask(sessionID, part) : part));
      Object.assign(parts, await Promise.all(decided));
    },

    "tool.execute.before"(
      { tool, sessionID, callID }: ToolCall,
      { args }: { args?: (Task & { command?: unknown }) | null },
    ) {
      if (tool === SHELL) {
        const trace = () => lineageOf(sessionID, getSession);
        return guard.admitCommand({ session: sessionID, id: callID }, SHELL, args?.command, trace);
      }
      if (tool !== TOOL) return undefined;
      const index = admitted.findIndex(
        ({ session, prompt }) => session === sessionID && prompt === args?.prompt,
      );
      if (index < 0) return admit(sessionID, callID, TOOL, args ?? {});
      admitted.splice(index, 1);
      return undefined;
    },

    async event({ event: { type, properties } }: { event: Event }) {
      if (type === "session.idle" && properties?.sessionID)
        return meter({ home, cwd: directory }, properties.sessionID, getSession);
      const { tool, sessionID: session, callID: id, state } = properties?.part ?? {};
      if ((tool !== TOOL && tool !== SHELL) || !session || !id || !state) return;
      if (state.status === "pending") return tool === TOOL ? guard.expect(session, id) : undefined;
      guard.arrived(session, id);
      if (state.status !== "running") await guard.finish({ session, id }, state.error);
    },
  };
}
