// An application on deepagents, in the form that test/frameworks.ts drives.
import { deserialize, serialize } from "node:v8";
import { Command, MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createDeepAgent } from "deepagents";
import { gateMiddleware } from "../dist/host.js";

export const delegate = (description, subagent_type = "worker") => ({
  name: "task",
  input: { description, subagent_type },
});
export const chore = { name: "ls", input: { path: "/" } };

export function createApp({ url, gate, pause, stream, gatesManager = true, before = [], agent: more }) {
  const model = new ChatOpenAI({ model: "big", apiKey: "made-up", configuration: { baseURL: `${url}/v1` } });
  const middleware = [...before, ...(gate ? [gateMiddleware(gate, { pause })] : [])];
  const worker = { name: "worker", description: "Works", systemPrompt: "Work." };
  const runnable = createDeepAgent({
    model,
    subagents: [worker],
    middleware: gatesManager ? middleware : [],
  });
  const checkpointer = new MemorySaver();
  const subagents = [worker, { name: "manager", description: "Delegates", runnable }];
  const agent = createDeepAgent({ model, subagents, middleware, checkpointer, ...more });

  async function run(input, thread_id) {
    const config = { configurable: { thread_id } };
    const interrupts = [];
    if (stream) {
      const chunks = await agent.stream(input, { ...config, streamMode: ["updates", "messages"] });
      for await (const [, chunk] of chunks) interrupts.push(...(chunk.__interrupt__ ?? []));
    } else {
      interrupts.push(...((await agent.invoke(input, config)).__interrupt__ ?? []));
    }
    return paused(interrupts, thread_id);
  }

  const paused = (interrupts, session) => ({
    questions: interrupts.map(({ value }) => value),
    resume(answerTo) {
      const resume = Object.fromEntries(
        interrupts.map(({ id, value }) => [
          id,
          value.type === "gate" ? { id: value.id, answer: answerTo(value) } : answerTo(value),
        ]),
      );
      return run(new Command({ resume }), session);
    },
    resumeAll: (resume) => run(new Command({ resume }), session),
    save: () =>
      serialize([interrupts, session, checkpointer.storage, checkpointer.writes]).toString("base64"),
  });

  return {
    send: (content, session) => run({ messages: [{ role: "user", content }] }, session),
    restore(saved) {
      const [interrupts, session, storage, writes] = deserialize(Buffer.from(saved, "base64"));
      Object.assign(checkpointer, { storage, writes });
      return paused(interrupts, session);
    },
  };
}
