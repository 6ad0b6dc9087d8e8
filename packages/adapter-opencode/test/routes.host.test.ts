import { describe, expect, test } from "vitest";
import { auditOf, everyRoute, gatedOpenCode, jobs, LINES, numbered, openCode, serve } from "./support.js";

const auto = (bench, prompt) => bench.run([...bench.rehearsal.headless(prompt), "--auto"]);

/** The id of the child that the model was last told about. */
const lastChild = ({ messages }) =>
  JSON.stringify(messages.findLast(({ role }) => role === "tool")).match(/ses_\w+/)[0];

/** Takes each route that a person's own message opens. */
async function commandAndMention(bench, { line }, round) {
  const { post, stop } = await serve(bench);
  const subject = auditOf(bench, `the ${round} cellar`);
  const text = bench.model.parent(`@general take the ${round} job`, jobs(bench, `Mentioned ${round}`));
  if (line === 1) {
    const { id } = await post("/session", {});
    await post(`/session/${id}/command`, { command: "audit", arguments: subject });
    await post(`/session/${id}/message`, {
      parts: [
        { type: "text", text },
        { type: "agent", name: "general" },
      ],
    });
  } else {
    const { id } = (await post("/api/session", { location: { directory: bench.cwd } })).data;
    await post(`/api/session/${id}/prompt`, { text, agents: [{ name: "general" }] });
    await expect.poll(() => bench.model.results()).toHaveLength(round === "first" ? 1 : 2);
    await post(`/api/session/${id}/command`, { name: "audit", text: subject });
  }
  return stop;
}

describe.each(LINES)("OpenCode $line with nobody there", (host) => {
  test("a command and a mention each start a child without gate, and none with it", async () => {
    const bench = await openCode(host, everyRoute(host));
    const stop = await commandAndMention(bench, host, "first");
    await expect
      .poll(() => bench.model.started().sort())
      .toEqual(["Audit the first cellar", "Mentioned first"]);
    await stop();

    await bench.install();
    await commandAndMention(bench, host, "second");
    expect(bench.decisions()).toMatchObject(Array(2).fill({ decision: "block", reason: "unattended" }));
    expect(bench.decisions().map(({ route }) => route)).toContain("command");
    expect(bench.model.started()).toHaveLength(2);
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

  test("the ceiling holds across nested children, and counts one that is woken", async () => {
    const bench = await gatedOpenCode(host, everyRoute(host));
    const { model, rehearsal } = bench;
    bench.write("gate.yaml", "unattended: allow\nceiling: 7\n");
    const wake = (request) =>
      jobs(bench, "Woken again").map(({ name, input }) => ({
        name,
        input: { ...input, [host.line === 1 ? "task_id" : "sessionID"]: lastChild(request) },
      }));
    const branches = ["north", "south"].map((side) =>
      model.child(`Lead the ${side}`, jobs(bench, ...numbered(`Walk ${side}`, 4))),
    );
    await bench.headless(
      model.parent("Map the land.", jobs(bench, "Scout"), wake, rehearsal.delegate(branches)),
    );
    expect(model.started()).toHaveLength(7);
    expect(model.started().slice(0, 2)).toEqual(["Scout", "Woken again"]);
    expect(bench.decisions().filter(({ reason }) => reason === "ceiling")).toHaveLength(5);
    expect(new Set(bench.decisions().map(({ session }) => session)).size).toBe(1);
  });
});
