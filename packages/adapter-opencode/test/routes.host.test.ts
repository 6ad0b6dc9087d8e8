import { describe, expect, test, vi } from "vitest";
import { openSession } from "./api.js";
import { auditOf, everyRoute, gatedOpenCode, jobs, LINES, numbered, openCode, serve } from "./support.js";

const auto = (bench, prompt) => bench.run([...bench.rehearsal.headless(prompt), "--auto"]);

/** The id of the child that the model was last told about. */
const lastChild = ({ messages }) =>
  JSON.stringify(messages.findLast(({ role }) => role === "tool")).match(/ses_\w+/)[0];

/** Takes each route that a person's own message opens. */
async function commandAndMention(bench, server, round) {
  const { say, audit } = await openSession(server, bench);
  const before = bench.model.results().length;
  await say(
    bench.model.parent(`@general take the ${round} job`, jobs(bench, `Mentioned ${round}`)),
    "general",
  );
  await expect.poll(() => bench.model.results()).toHaveLength(before + 1);
  await audit(auditOf(bench, `the ${round} cellar`));
}

async function ceilingHoldsAcrossNestedAndWokenChildren(bench, server, { line }) {
  const { model, rehearsal } = bench;
  const before = { started: model.started().length, decisions: bench.decisions().length };
  bench.write("gate.yaml", "unattended: allow\nceiling: 7\n");
  const wake = (request) =>
    jobs(bench, "Woken again").map(({ name, input }) => ({
      name,
      input: { ...input, [line === 1 ? "task_id" : "sessionID"]: lastChild(request) },
    }));
  const branches = ["north", "south"].map((side) =>
    model.child(`Lead the ${side}`, jobs(bench, ...numbered(`Walk ${side}`, 4))),
  );
  const end = vi.fn();
  const { say } = await openSession(server, bench);
  await say(model.parent("Map the land.", jobs(bench, "Scout"), wake, rehearsal.delegate(branches), end));
  await expect.poll(() => end).toHaveBeenCalled();

  const [started, decisions] = [
    model.started().slice(before.started),
    bench.decisions().slice(before.decisions),
  ];
  expect(started).toHaveLength(7);
  expect(started.slice(0, 2)).toEqual(["Scout", "Woken again"]);
  expect(decisions.filter(({ reason }) => reason === "ceiling")).toHaveLength(5);
  expect(new Set(decisions.map(({ session }) => session)).size).toBe(1);
}

describe.each(LINES)("OpenCode $line with nobody there", (host) => {
  test("a command and a mention start a child only without gate, and the ceiling holds at any depth", async () => {
    const bench = await openCode(host, everyRoute(host));
    const control = await serve(bench);
    await commandAndMention(bench, control, "first");
    await expect
      .poll(() => bench.model.started().sort())
      .toEqual(["Audit the first cellar", "Mentioned first"]);
    await control.stop();

    await bench.install();
    const gated = await serve(bench);
    await commandAndMention(bench, gated, "second");
    expect(bench.decisions()).toMatchObject(Array(2).fill({ decision: "block", reason: "unattended" }));
    expect(bench.decisions().map(({ route }) => route)).toContain("command");
    expect(bench.model.started()).toHaveLength(2);

    await ceilingHoldsAcrossNestedAndWokenChildren(bench, gated, host);
  });

  test("under --auto, eight parallel calls start exactly the allowance of 3, and no other route adds one", async () => {
    const bench = await gatedOpenCode(host, everyRoute(host));
    const { model, rehearsal } = bench;
    bench.write("gate.yaml", "allowance: 3\n");
    bench.env.OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS = "true";
    const variant = (goal, input) =>
      jobs(bench, goal).map((call) => ({ ...call, input: { ...call.input, ...input } }));
    const eight = numbered("Check shelf", 8).map((goal) => model.child(goal, jobs(bench, "From a child")));
    const resume = () => {
      const [id] = model
        .results()
        .join()
        .match(/ses_\w+/);
      return variant("Woken again", { [host.line === 1 ? "task_id" : "sessionID"]: id });
    };
    await auto(
      bench,
      model.parent(
        "Check the shelves.",
        // OpenCode rejects this one itself, so it uses none of the allowance.
        variant("Of no agent", { agent: "nobody", subagent_type: "nobody" }),
        rehearsal.delegate(eight),
        resume,
        variant("In the background", { background: true }),
      ),
    );
    expect(model.started()).toEqual(Array(3).fill(expect.stringContaining("Check shelf")));
    const refused = bench
      .decisions()
      .filter(({ reason, decision }) => decision === "block" && reason === "unattended");
    expect(refused).toHaveLength(5 + 3 + 2);
    expect(refused.slice(-2).map(({ preview }) => preview)).toEqual([
      expect.stringContaining("Woken again"),
      expect.stringContaining("In the background"),
    ]);
  });
});
