import { expect, onTestFinished, test } from "vitest";
import { FINISHED, startModel, TOKENS_PER_REPLY } from "./model.js";

test("a call keeps its namespace, and the parent finishes only after its child has arrived", async () => {
  const model = await startModel();
  onTestFinished(model.stop);
  const goal = model.child("Count the files");
  const prompt = model.parent("Go.", [{ name: "team.start", input: { goal } }]);
  const tools = [{ type: "namespace", name: "team", tools: [{ type: "function", name: "start" }] }];
  let text = {};
  const ask = async (...input: object[]) => {
    const body = JSON.stringify({ text, input: [{ type: "additional_tools", tools }, ...input] });
    const events = await (await fetch(`${model.url}/namespaced/responses`, { method: "POST", body })).text();
    return JSON.parse(events.match(/^data: (.*output_item.*)$/m)?.[1] ?? "").item;
  };

  const user = { role: "user", content: prompt };
  const call = await ask(user);
  expect(call).toMatchObject({ type: "function_call", namespace: "team", name: "start" });

  const result = { type: "function_call_output", call_id: call.call_id, output: "{}" };
  const parent = ask(user, call, result).then((item) => [item.content[0].text, model.started()]);
  await ask(user, call, { ...result, output: "refused" });
  await ask({ type: "agent_message", content: [{ encrypted_content: goal }] });
  expect(await parent).toEqual([FINISHED, [goal]]);

  text = { format: { type: "json_schema" } };
  expect(await ask(user)).toMatchObject({ type: "message" });
});

test("a reply reports its tokens", async () => {
  const model = await startModel();
  onTestFinished(model.stop);
  const body = JSON.stringify({ input: [] });
  const events = await (await fetch(`${model.url}/namespaced/responses`, { method: "POST", body })).text();
  const { usage } = JSON.parse(events.match(/^data: (.*completed.*)$/m)?.[1] ?? "").response;
  expect([usage.input_tokens + usage.output_tokens, usage.total_tokens]).toEqual([
    TOKENS_PER_REPLY,
    TOKENS_PER_REPLY,
  ]);
});
