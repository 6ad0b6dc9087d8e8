// The Responses API with namespaced tools and messages between agents, both of which aimock drops.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import type { ChatCompletionRequest, ChatMessage, FixtureResponse, Mountable } from "@copilotkit/aimock";

interface Body {
  model: string;
  input: Item[];
  tools?: Tool[];
  text?: { format?: object };
}

interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  content?: Content;
  output?: Content;
  call_id?: string;
  name?: string;
  arguments?: string;
  tools?: Tool[];
}

type Content = string | { text?: string; encrypted_content?: string }[];

/** A tool in a namespace is called `namespace.name`. A free-text tool takes its text from `input`. */
export function namespacedResponses(
  respond: (request: ChatCompletionRequest) => Promise<FixtureResponse>,
): Mountable {
  return {
    async handleRequest(incoming, outgoing, path) {
      if (incoming.method !== "POST" || path !== "/responses") return false;
      const body = (await json(incoming)) as Body;
      const offered = flatten([body, ...body.input].flatMap((holder) => holder.tools ?? []));
      // A request for structured output is a side request, such as one for a title, and it quotes the prompt.
      const tools = body.text?.format ? [] : offered;
      const reply = await respond({
        model: body.model,
        messages: messagesOf(body.input),
        tools: tools.map(({ name = "" }) => ({ type: "function", function: { name } })),
      });
      const response = { id: `resp_${randomUUID()}` };
      const events = [
        { type: "response.created", response },
        ...itemsOf(reply, tools).map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { ...response, usage: usageOf(reply) } },
      ];
      outgoing.setHeader("content-type", "text/event-stream");
      outgoing.end(
        events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
      );
      return true;
    },
  };
}

function flatten(tools: Tool[]): Tool[] {
  return tools.flatMap(
    (tool) => tool.tools?.map((one) => ({ ...one, name: `${tool.name}.${one.name}` })) ?? tool,
  );
}

function messagesOf(items: Item[]): ChatMessage[] {
  const messages: ChatMessage[] = [];
  for (const { type = "message", role, content, output, call_id: id = "", ...call } of items) {
    if (type.endsWith("_call")) {
      // Parallel calls are one reply.
      if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: null });
      const reply = messages.at(-1) as ChatMessage;
      const called = { name: call.name ?? "", arguments: call.arguments ?? "" };
      reply.tool_calls = [...(reply.tool_calls ?? []), { id, type: "function", function: called }];
    } else if (type.endsWith("_call_output")) {
      messages.push({ role: "tool", tool_call_id: id, content: textOf(output) });
    } else if (content) {
      const speaker = type === "agent_message" ? "user" : role;
      messages.push({
        role: speaker === "user" || speaker === "assistant" ? speaker : "system",
        content: textOf(content),
      });
    }
  }
  return messages;
}

function textOf(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content.map((part) => part.text ?? part.encrypted_content ?? "").join("");
}

function usageOf(reply: FixtureResponse): object | undefined {
  if (!("usage" in reply && reply.usage)) return undefined;
  const { input_tokens, output_tokens, total_tokens } = reply.usage;
  return { input_tokens, output_tokens, total_tokens };
}

function itemsOf(reply: FixtureResponse, tools: Tool[]): object[] {
  if (!("toolCalls" in reply && reply.toolCalls)) {
    const text = "content" in reply ? reply.content : "";
    return [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
  }
  return reply.toolCalls.map((call) => {
    const [name, namespace] = call.name.split(".").reverse();
    const named = { name, namespace, call_id: call.id };
    return tools.some((tool) => tool.name === call.name && tool.type === "custom")
      ? { type: "custom_tool_call", ...named, input: JSON.parse(call.arguments).input }
      : { type: "function_call", ...named, arguments: call.arguments };
  });
}
