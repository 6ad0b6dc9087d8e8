import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChatCompletionRequest, ChatMessage, FixtureResponse } from "@copilotkit/aimock";
import type { ToolCall } from "@gate/core";
import { namespacedResponses } from "./namespaced.js";

/** One reply of the model: parallel tool calls, or a function for a reply that depends on the request. */
export type Reply =
  | ToolCall[]
  | ((
      request: ChatCompletionRequest,
    ) => ToolCall[] | FixtureResponse | Promise<ToolCall[] | FixtureResponse>);

/**
 * A model on loopback that speaks the OpenAI, Anthropic and Gemini protocols. It picks each reply from the
 * conversation itself, never from a counter, since children and side requests arrive in any order.
 */
export interface ScriptedModel {
  /** Below it, `/namespaced` is the base of a Responses API whose tools have namespaces. */
  url: string;
  /** After a user message that contains `prompt`, gives these replies in turn and then says `FINISHED`. */
  parent(prompt: string, ...replies: Reply[]): string;
  /** The same for a child. A conversation that is handed this goal counts as a child that started. */
  child(goal: string, ...replies: Reply[]): string;
  /** No user message that contains this text cues a script. */
  ignore(text: string): void;
  /** The goals of the children that have reached the model. */
  started(): string[];
  /** Every distinct tool result that the model has read. */
  results(): string[];
  requests: ChatCompletionRequest[];
  stop(): Promise<void>;
}

/** What a parent says once its script has run out. */
export const FINISHED = "The scripted model has finished.";
const CHILD_FINISHED = "The scripted child has finished.";
const [INPUT, OUTPUT] = [1000, 50];
/** What the model reports for each of its replies. */
export const TOKENS_PER_REPLY = INPUT + OUTPUT;
const USAGE = {
  prompt_tokens: INPUT,
  completion_tokens: OUTPUT,
  total_tokens: TOKENS_PER_REPLY,
  input_tokens: INPUT,
  output_tokens: OUTPUT,
  promptTokenCount: INPUT,
  candidatesTokenCount: OUTPUT,
  totalTokenCount: TOKENS_PER_REPLY,
};
const CHILD_ARRIVES_WITHIN = 30_000;

interface Script {
  cue: string;
  isChild: boolean;
  replies: Reply[];
}

/** Starts a scripted model on a free loopback port. */
export async function startModel(): Promise<ScriptedModel> {
  // Imported late, because it is by far the largest thing that gate-doctor loads.
  const { LLMock } = await import("@copilotkit/aimock");
  const scripts: Script[] = [];
  // A host's report of a finished child quotes that child's goal to the parent.
  const ignored = [CHILD_FINISHED];
  const started = new Set<string>();
  const requests: ChatCompletionRequest[] = [];

  async function respond(request: ChatCompletionRequest): Promise<FixtureResponse> {
    requests.push(request);
    const { script, turn } = locate(request.messages, scripts, ignored);
    if (script?.isChild) started.add(script.cue);
    // A request with no tools is a side request, such as one for a title.
    const step = request.tools?.length ? script?.replies[turn] : undefined;
    const reply = typeof step === "function" ? await step(request) : step;
    if (!reply) return { content: script?.isChild ? CHILD_FINISHED : FINISHED, usage: USAGE };
    if (!Array.isArray(reply)) return reply;
    const id = () => `call_${randomUUID().replaceAll("-", "")}`;
    return {
      usage: USAGE,
      toolCalls: reply.map(({ name, input }) => ({ name, arguments: JSON.stringify(input), id: id() })),
    };
  }

  /** A host that starts children in the background would exit, and drop them, once the parent has finished. */
  async function respondAfterChildren(request: ChatCompletionRequest): Promise<FixtureResponse> {
    const isDue = () => acceptedGoals(request.messages, scripts).some((goal) => !started.has(goal));
    const isParent = !locate(request.messages, scripts, ignored).script?.isChild;
    for (const giveUp = Date.now() + CHILD_ARRIVES_WITHIN; isParent && isDue() && Date.now() < giveUp; )
      await sleep(25);
    return respond(request);
  }

  const server = new LLMock({ host: "127.0.0.1", port: 0, logLevel: "silent", chunkSize: 4096 });
  server.addFixture({ match: { predicate: () => true }, response: respond });
  server.mount("/namespaced", namespacedResponses(respondAfterChildren));
  const add =
    (isChild: boolean) =>
    (cue: string, ...replies: Reply[]) => {
      scripts.push({ cue, isChild, replies });
      // The longest cue wins, so that "Job 10" is not taken for "Job 1".
      scripts.sort((a, b) => b.cue.length - a.cue.length);
      return cue;
    };
  return {
    url: await server.start(),
    parent: add(false),
    child: add(true),
    ignore: (text) => void ignored.push(text),
    started: () => [...started],
    results: () => [
      ...new Set(
        requests.flatMap(({ messages }) => messages.filter(({ role }) => role === "tool").map(textOf)),
      ),
    ],
    requests,
    stop: () => server.stop(),
  };
}

/** The script of the latest user message that has one, and how many replies the model has given since. */
function locate(
  messages: ChatMessage[],
  scripts: Script[],
  ignored: string[],
): { script?: Script; turn: number } {
  let turn = 0;
  for (const message of messages.toReversed()) {
    if (message.role === "assistant") turn++;
    const text = message.role === "user" ? textOf(message) : "";
    if (!text || ignored.some((mark) => text.includes(mark))) continue;
    const script = scripts.find(({ cue }) => text.includes(cue));
    if (script) return { script, turn };
  }
  return { turn };
}

/** The goals in the calls that a host answered with data or with nothing, rather than with an error's text. */
function acceptedGoals(messages: ChatMessage[], scripts: Script[]): string[] {
  const accepted = messages.filter((message) => message.role === "tool" && /^(\{|$)/.test(textOf(message)));
  return messages
    .flatMap((message) => message.tool_calls ?? [])
    .filter(({ id }) => accepted.some((result) => result.tool_call_id === id))
    .flatMap(
      (call) =>
        scripts.find(({ cue, isChild }) => isChild && call.function.arguments.includes(cue))?.cue ?? [],
    );
}

function textOf({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}
