// An application on the OpenAI Agents SDK, in the form that test/frameworks.ts drives.
import { Agent, OpenAIProvider, Runner, RunState, setTracingDisabled, tool } from "@openai/agents";
import { z } from "zod";
import { gateAgents } from "../dist/host.js";

setTracingDisabled(true);

export const delegate = (input, name = "worker") => ({ name, input: { input } });
export const chore = { name: "look", input: {} };

export function createApp({
  url,
  gate,
  pause,
  stream,
  gatesManager = true,
  worker: more,
  toolOptions,
  settings,
  looksNeedApproval,
}) {
  const modelProvider = new OpenAIProvider({ apiKey: "made-up", baseURL: `${url}/v1`, useResponses: false });
  const runner = new Runner({ modelProvider, tracingDisabled: true });
  const agents = gate && gateAgents(gate, { pause, session: (context) => context.chat, ...settings });
  const asTool = (agent, isGated = true, options = {}) =>
    agents && isGated ? agents.asTool(agent, options) : agent.asTool(options);
  const agentOf = (name, tools, options) => new Agent({ name, model: "big", tools, ...options });

  const look = tool({
    name: "look",
    description: "Looks",
    parameters: z.object({}),
    needsApproval: looksNeedApproval,
    execute: () => "nothing",
  });
  const worker = agentOf("worker", [look], more);
  const manager = agentOf("manager", [look, asTool(worker, gatesManager)]);
  const lead = agentOf("lead", [look, asTool(worker, true, toolOptions), asTool(manager)]);

  async function run(input, context) {
    const result = await runner.run(lead, input, { context, stream });
    if (stream) await Promise.all([result.toStream().pipeTo(new WritableStream()), result.completed]);
    return paused(result.state);
  }

  const paused = (state) => ({
    state,
    questions: agents ? agents.questions(state) : [],
    resume(answerTo) {
      for (const question of answerTo ? agents.questions(state) : []) question.answer(answerTo(question));
      return run(state);
    },
    save: () => state.toString(),
  });

  return {
    run,
    send: (prompt, chat) => run(prompt, { chat }),
    restore: async (saved) => paused(await RunState.fromString(lead, saved)),
  };
}
