import { expect, test } from "vitest";
import requests from "../test/requests.json" with { type: "json" };
import { createGate } from "./gate.js";
import { hintFor } from "./hints.js";
import { ATTENDED } from "./situation.js";

const childrenOf = ({ tasks, steps, forked }) =>
  tasks.map((brief) => ({ goal: brief, brief, steps, forked }));
const WORDS = {
  "one-call": "one tool call",
  context: "conversation",
  dependency: "another's result",
  steps: "step limit",
  user: "cannot ask",
};

test("at most 1 in 20 sound requests gets a hint", () => {
  expect(requests.sound.length + requests.mistaken.length).toBeGreaterThanOrEqual(60);
  const hinted = requests.sound.filter((request) => hintFor(childrenOf(request)));
  expect(hinted.length, JSON.stringify(hinted)).toBeLessThanOrEqual(requests.sound.length / 20);
});

test.each(Object.entries(WORDS))("most %s mistakes get their hint, and none gets another", (kind, words) => {
  const hints = requests.mistaken
    .filter(({ mistake }) => mistake === kind)
    .map((request) => hintFor(childrenOf(request)));
  const given = hints.filter(Boolean);
  expect(given.length).toBeGreaterThan(hints.length / 2);
  for (const hint of given) expect(hint).toContain(words);
});

test("a hint is added to a question only where it takes no room from the goals", () => {
  const request = {
    session: "s",
    id: "1",
    route: "task",
    count: 1,
    children: childrenOf({ tasks: ["Read package.json"] }),
  };
  const ask = (length) =>
    createGate({ room: { length }, policy: { ceiling: "off" } }).decide(request, ATTENDED).preview;
  expect(ask(200)).toBe("Start 1 subagent?\nRead package.json\nHint: one tool call would be cheaper.");
  expect(ask(60)).toBe("Start 1 subagent?\nRead package.json");
});
