import { messageOf } from "@gate/core";
import { type Events, follow } from "./events-2.js";
import { createGuard } from "./guard.js";
import { lineageOf, type Model, modelOf, type Session } from "./lineage.js";
import { meter } from "./usage.js";

interface ToolCall {
  tool: string;
  sessionID: string;
  id: string;
  input?: Record<string, unknown> | null;
  error?: { message: string; error?: { message?: string } };
}

interface Prompt {
  sessionID: string;
  messageID: string;
  prompt: { text: string };
}

export interface Context2 {
  location: { directory: string };
  tool: {
    hook(name: "execute.before" | "execute.after", hook: (call: ToolCall) => unknown): Promise<unknown>;
  };
  session: {
    get(input: { sessionID: string }): Promise<Session & { agent?: string }>;
    synthetic(input: {
      sessionID: string;
      text: string;
      description: string;
      resume: false;
    }): Promise<unknown>;
    hook(name: "prompt", hook: (prompt: Prompt) => unknown): Promise<unknown>;
  };
  agent: { get(input: { agentID: string }): Promise<{ data?: { model?: Model; steps?: number } }> };
  event: Events;
}

const TOOL = "subagent";
const SHELL = "shell";
const PREAMBLE = "You are a subagent spawned by another session.\n";

/** The native card is not used: it hides the preview, and `--auto` answers it just as a person would. */
export async function hookInto2(home: string, context: Context2): Promise<void> {
  const cwd = context.location.directory;
  const guard = createGuard(home, cwd, "nobody");
  const getSession = (sessionID: string) => context.session.get({ sessionID });
  // The agent only adds to the preview, and OpenCode reports an unknown one itself.
  const getAgent = async (id: unknown) =>
    (await context.agent.get({ agentID: String(id) }).catch(() => undefined))?.data;
  /** Tool calls that have their yes, and have not yet prompted their child. */
  const admitted = new Set<ToolCall>();

  async function admitToolCall(call: ToolCall): Promise<void> {
    await guard.admit({ session: call.sessionID, id: call.id }, async () => {
      const { description, prompt, model, agent: agentID, sessionID } = call.input ?? {};
      const [lineage, agent, resumed] = await Promise.all([
        lineageOf(call.sessionID, getSession),
        getAgent(agentID),
        sessionID ? getSession(String(sessionID)).catch(() => undefined) : undefined,
      ]);
      const kept = resumed?.agent === agentID ? resumed?.model : (agent?.model ?? resumed?.model);
      const cost = modelOf(model ? String(model) : kept, lineage[0]);
      const child = { description, prompt, resumed: Boolean(sessionID), ...cost, steps: agent?.steps };
      return { lineage, route: TOOL, work: { kind: "child", ...child } };
    });
    admitted.add(call);
  }

  // A subagent command, or another plugin, starts a child with no tool call. Its prompt is all that shows.
  async function admitPrompt({ sessionID, messageID, prompt: { text } }: Prompt): Promise<void> {
    const child = await getSession(sessionID).catch((error) => {
      if (text.startsWith(PREAMBLE)) throw error;
    });
    const parent = child?.parentID;
    if (!parent) return;
    for (const call of admitted) {
      if (call.sessionID === parent && `\n${text}`.endsWith(`\n${call.input?.prompt}`)) {
        admitted.delete(call);
        return;
      }
    }
    const call = { session: parent, id: messageID };
    const describe = async () => {
      const [lineage, agent] = await Promise.all([lineageOf(parent, getSession), getAgent(child.agent)]);
      const prompt = text.replace(PREAMBLE, "");
      const cost = { ...modelOf(child.model, lineage[0]), steps: agent?.steps };
      return {
        lineage,
        route: "command",
        work: { kind: "child", description: "", prompt, resumed: prompt === text, ...cost } as const,
      };
    };
    try {
      await guard.admit(call, describe);
    } catch (error) {
      // Clients show an error of this hook without its message, so the cause goes into the conversation.
      const text = messageOf(error);
      await context.session.synthetic({ sessionID: parent, text, description: text, resume: false });
      throw error;
    }
    await guard.finish(call);
  }

  function finish({ tool, sessionID, id, error }: ToolCall): Promise<void> {
    for (const call of admitted) if (call.sessionID === sessionID && call.id === id) admitted.delete(call);
    // The shell tool wraps every error in the same words.
    return guard.finish({ session: sessionID, id }, (tool === SHELL ? error?.error : error)?.message);
  }

  const admitCommand = ({ sessionID: session, id, input }: ToolCall) =>
    guard.admitCommand({ session, id }, SHELL, input?.command, () => lineageOf(session, getSession));
  const admits = new Map([
    [TOOL, admitToolCall],
    [SHELL, admitCommand],
  ]);
  await context.tool.hook("execute.before", (call) => admits.get(call.tool)?.(call));
  await context.tool.hook("execute.after", (call) => (admits.has(call.tool) ? finish(call) : undefined));
  await context.session.hook("prompt", admitPrompt);
  // Without the events a slow fan-out takes several dialogs and tokens stay unknown, and nothing worse.
  follow(context.event, TOOL, guard, (session, model) =>
    meter({ home, cwd }, session, getSession, model),
  ).catch(() => {});
}
