import { expect, onTestFinished, test } from "vitest";
import { startModel } from "./model.js";

test("a message that is ignored cues no script", async () => {
  const model = await startModel();
  onTestFinished(model.stop);
  model.ignore("[note]");
  const send = (content: string) =>
    fetch(`${model.url}/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        model: "any",
        messages: [{ role: "user", content }],
        tools: [{ type: "function", function: { name: "read" } }],
      }),
    });
  await send(`[note] ${model.child("Audit auth")}`);
  await send(model.child("Audit billing"));
  expect(model.started()).toEqual(["Audit billing"]);
});
