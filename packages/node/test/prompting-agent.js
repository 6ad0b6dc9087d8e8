// Starts six jobs at once behind the terminal prompt, and says what became of each.
import { createGate } from "@gate/core";
import { terminalPrompt } from "../dist/index.js";

const gate = createGate({ policy: { ceiling: 2 }, ask: terminalPrompt() });
const start = gate.guard(
  () => "started",
  (job) => `Job ${job}`,
);
const jobs = [1, 2, 3, 4, 5, 6].map((job) => start(job).catch(({ reason }) => reason));
console.log("outcomes:", ...(await Promise.all(jobs)));
