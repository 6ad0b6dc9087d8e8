import { setImmediate as tick } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createGate } from "./gate.js";
import { DelegationRefusedError } from "./guard.js";
import { ATTENDED } from "./situation.js";
import { createMemoryStore } from "./store.js";

const same = (value) => value;
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map((result) => result.value ?? result.reason.reason);

/** A person who takes a moment over each question. */
function person(...answers) {
  const seen = { previews: [], open: 0, mostOpen: 0 };
  const ask = async ({ preview }) => {
    seen.previews.push(preview);
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await tick();
    seen.open--;
    return answers.shift();
  };
  return { seen, ask };
}

test("a guarded function keeps its receiver, arguments, result and errors", async () => {
  const gate = createGate({ ask: () => "once" });
  const team = {
    name: "red",
    run: gate.guard(function (goal, times) {
      if (times < 0) throw new RangeError("negative");
      return `${this.name} ${goal} ${times}`;
    }, same),
  };
  expect(await team.run("audit", 2)).toBe("red audit 2");
  await expect(team.run("audit", -1)).rejects.toThrow(RangeError);
});

test("a refusal never calls the function, and its error is for the model", async () => {
  const start = vi.fn();
  const error = await createGate().guard(start, same)("Audit").catch(same);
  expect(error).toBeInstanceOf(DelegationRefusedError);
  expect(error).toMatchObject({ name: "DelegationRefusedError", reason: "unattended" });
  expect(error.message).toMatch(/^Delegation refused by gate: nobody is there.*Do the task yourself\.$/);
  expect(start).not.toHaveBeenCalled();
});

test.each([
  ["Audit", "Start 1 subagent? That makes 1 of 20 this hour.\nAudit"],
  [["A", { goal: "B", model: "big" }], "Start 2 subagents on big? That makes 2 of 20 this hour.\n1. A\n2. B"],
  [{ count: "unknown", children: ["A"] }, "Start an unknown number of subagents?\nA"],
])("describe may return %j", async (delegation, preview) => {
  const { ask, seen } = person("once");
  await createGate({ ask }).guard(same, same)(delegation);
  expect(seen.previews).toEqual([preview]);
});

test.each([
  [() => undefined, "must return a goal"],
  [() => 0, "must return a goal"],
  [() => ({ goal: "A" }), "must return a goal"],
  [async () => "A", "must return a goal"],
  [() => [undefined], "each child a goal"],
  [() => ({ children: ["A"], session: undefined }), "each need an id"],
  [() => ({ children: ["A"], count: undefined }), "not a number of children"],
  [() => JSON.parse("{"), "JSON"],
])("a faulty describe blocks: %s", async (describe, cause) => {
  const start = vi.fn();
  await expect(createGate({ policy: { allowance: 9 } }).guard(start, describe)()).rejects.toMatchObject({
    reason: "failure",
    message: expect.stringContaining(cause),
  });
  expect(start).not.toHaveBeenCalled();
});

test("guard without describe is refused at once", () => {
  expect(() => createGate().guard(same)).toThrow("one that describes its children");
});

test("a gate's functions share one session, which another gate on that store does not", async () => {
  const store = createMemoryStore();
  const gate = createGate({ store, ask: person("session").ask });
  await gate.guard(same, same)("A");
  const later = [gate, createGate({ store })].map((each) => each.guard(same, same)("B"));
  expect(await outcomes(later)).toEqual(["B", "unattended"]);
});

test.each([
  [["once", "deny", "once", "deny"], {}, ["A", "denied", "C", "denied"]],
  [["deny", "session"], {}, ["denied", "B", "C", "D"]],
  [["always"], {}, ["A", "B", "C", "D"]],
  [["session", "deny"], { ceiling: 3 }, ["A", "B", "C", "denied"]],
])("parallel calls ask one at a time: %j", async (answers, policy, expected) => {
  const { ask, seen } = person(...answers);
  const start = createGate({ policy, ask }).guard(same, same);
  expect(await outcomes([..."ABCD"].map((goal) => start(goal)))).toEqual(expected);
  expect([seen.previews.length, seen.mostOpen]).toEqual([answers.length, 1]);
});

test("neither a prompt that throws, a running child nor another session's question holds up a call", async () => {
  const ask = ({ request }) => {
    if (request.children[0].goal === "throw") throw new Error("no screen");
    return request.session === "away" ? new Promise(() => {}) : "once";
  };
  const start = createGate({ ask }).guard(
    (goal) => (goal === "outer" ? start("inner") : goal),
    (goal, session = "here") => ({ session, children: [goal] }),
  );
  start("unanswered", "away");
  expect(await outcomes([start("throw"), start("outer")])).toEqual(["failure", "inner"]);
});

const request = (id) => ({ session: "s", id, route: "task", count: 1, children: [{ goal: id }] });

test("resume counts each child once, and a yes below the ceiling restarts nothing", () => {
  const gate = createGate({ policy: { ceiling: 2 } });
  const [a, b, c] = [..."abc"].map((id) => gate.decide(request(id), ATTENDED));
  expect([a, b, c].map(({ afresh }) => afresh)).toEqual([false, false, true]);
  const verdicts = [
    gate.resume(b, "once"),
    gate.resume(a, "once"),
    gate.resume(a, "once"),
    gate.resume(c, "deny"),
  ];
  expect(verdicts.map(({ kind }) => kind)).toEqual(["allow", "allow", "allow", "block"]);
  expect(gate.standing("s").counted.ceiling).toBe(2);
});

test("resume counts in a store that never saw the question, and yields to a policy that now blocks", () => {
  const store = createMemoryStore();
  const question = JSON.parse(JSON.stringify(createGate({ store }).decide(request("a"), ATTENDED)));
  const fresh = createGate({ policy: { allowance: 5 } });
  expect(fresh.resume(question, "deny").reason).toBe("denied");
  expect(fresh.resume(question, "session").kind).toBe("allow");
  expect(fresh.standing("s")).toMatchObject({ counted: { ceiling: 1 }, granted: true });

  const blocking = createGate({ store, policy: { mode: "block" } });
  expect(blocking.resume(question, "always").reason).toBe("mode");
  expect(blocking.standing("s")).toMatchObject({ counted: { ceiling: 0 }, granted: false });
});
