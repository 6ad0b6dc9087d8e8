// The least that an agent can be: it asks the model, and runs the one tool through the gate.
import { isCancel, select } from "@clack/prompts";
import { type Answer, createGate, preview, type Question } from "@gate/core";
import type { ScriptedModel } from "@gate/harness";
import { print } from "./output.js";
import { hasTerminal } from "./questions.js";

interface Completion {
  choices: [{ message: { tool_calls?: { id: string; function: { arguments: string } }[] } }];
}

export async function runEmbeddedAgent(model: ScriptedModel, goals: string[]): Promise<void> {
  const complete = async (content: string) => {
    const tools = [{ type: "function", function: { name: "delegate" } }];
    const body = JSON.stringify({ model: "scripted", tools, messages: [{ role: "user", content }] });
    const response = await fetch(`${model.url}/v1/chat/completions`, { method: "POST", body });
    return ((await response.json()) as Completion).choices[0].message;
  };
  const gate = createGate({ ask: hasTerminal() ? ask : undefined });

  const reply = await complete(
    model.parent("Review this project.", [{ name: "delegate", input: { goals } }]),
  );
  for (const call of reply.tool_calls ?? []) {
    const wanted: string[] = JSON.parse(call.function.arguments).goals;
    const children = wanted.map((goal) => ({ goal, model: "scripted", inherited: true }));
    const request = { session: "try", id: call.id, route: "delegate", count: children.length, children };
    if (!hasTerminal()) print(preview(request), "");
    const verdict = await gate.authorize(request);
    if (verdict.kind === "block") print(verdict.message);
    else await Promise.all(wanted.map(complete));
  }
}

async function ask({ preview }: Question): Promise<Answer> {
  const options = (["once", "session", "always", "deny"] as const).map((value) => ({ value }));
  const answer = await select<Answer>({ message: preview, options, initialValue: "deny" });
  return isCancel(answer) ? "deny" : answer;
}
