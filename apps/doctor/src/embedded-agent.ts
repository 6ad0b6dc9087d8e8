// The least that an agent can be: it asks the model, and runs the one tool through the gate.
import { type Child, createGate, DelegationRefusedError, preview } from "@gate/core";
import type { ScriptedModel } from "@gate/harness";
import { terminalPrompt } from "@gate/node";
import { print } from "./output.js";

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
  const ask = terminalPrompt();
  const delegate = createGate({ ask }).guard(
    (wanted: string[]) => Promise.all(wanted.map(complete)),
    childrenOf,
  );

  const reply = await complete(
    model.parent("Review this project.", [{ name: "delegate", input: { goals } }]),
  );
  for (const call of reply.tool_calls ?? []) {
    const wanted: string[] = JSON.parse(call.function.arguments).goals;
    if (!ask) print(unaskedQuestion(wanted), "");
    try {
      await delegate(wanted);
    } catch (error) {
      if (!(error instanceof DelegationRefusedError)) throw error;
      print(error.message);
    }
  }
}

function childrenOf(goals: string[]): Child[] {
  return goals.map((goal) => ({ goal, model: "scripted", inherited: true }));
}

/** What a person would have read, had there been one. */
function unaskedQuestion(goals: string[]): string {
  const children = childrenOf(goals);
  return preview({ session: "try", id: "try", route: "delegate", count: children.length, children });
}
