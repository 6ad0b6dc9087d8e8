import { messageOf } from "@gate/core";
import { createGuard, type Guard } from "./guard.js";
import { lineageOf, type Model, modelOf, type Session } from "./lineage.js";

interface ToolCall {
  tool: string;
  sessionID: string;
  id: string;
  input?: Record<string, unknown> | null;
  error?: { message: string };
}

interface Prompt {
  sessionID: string;
  messageID: string;
  prompt: { text: string };
}

interface Event {
  type: string;
  data: { sessionID: string; id: string; name?: string };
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
  event: { subscribe(options: { types: string[] }): AsyncIterable<Event> };
}

const TOOL = "subagent";
const PREAMBLE = "You are a subagent spawned by another session.\n";
const WRITING = "session.tool.input.started";
const WRITTEN = ["session.tool.called", "session.tool.failed"];

/** The native card is not used: it hides the preview, and `--auto` answers it just as a person would. */
export async function hookInto2(home: string, context: Context2): Promise<void> {
  const guard = createGuard(home, context.location.directory, "nobody");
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
      return { lineage, route: TOOL, child: { description, prompt, ...cost, steps: agent?.steps } };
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
      const cost = { ...modelOf(child.model, lineage[0]), steps: agent?.steps };
      return {
        lineage,
        route: "command",
        child: { description: "", prompt: text.replace(PREAMBLE, ""), ...cost },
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

  function finish({ sessionID, id, error }: ToolCall): Promise<void> {
    for (const call of admitted) if (call.sessionID === sessionID && call.id === id) admitted.delete(call);
    return guard.finish({ session: sessionID, id }, error?.message);
  }

  await context.tool.hook("execute.before", (call) => (call.tool === TOOL ? admitToolCall(call) : undefined));
  await context.tool.hook("execute.after", (call) => (call.tool === TOOL ? finish(call) : undefined));
  await context.session.hook("prompt", admitPrompt);
  // Without the events a slow fan-out takes several dialogs, and nothing worse.
  followCalls(context, guard).catch(() => {});
}

async function followCalls({ event }: Context2, guard: Guard): Promise<void> {
  for await (const { type, data } of event.subscribe({ types: [WRITING, ...WRITTEN] })) {
    if (type === WRITING && data.name === TOOL) guard.expect(data.sessionID, data.id);
    if (WRITTEN.includes(type)) guard.arrived(data.sessionID, data.id);
  }
}
