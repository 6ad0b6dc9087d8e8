// node resume-app.js APP MODEL_URL HOME SAVED_RUN: says yes to a paused run's questions, in a process of its own.
import { readFileSync } from "node:fs";
import { createGate } from "../packages/core/dist/index.js";
import { openLedger } from "../packages/node/dist/index.js";

const [app, url, home, saved] = process.argv.slice(2);
const { createApp } = await import(app);
const gate = createGate({ store: openLedger(home) });
const run = await createApp({ url, gate, pause: true }).restore(readFileSync(saved, "utf8"));
const { questions } = await run.resume(() => "once");
console.log(`${run.questions.length} answered, ${questions.length} left`);
