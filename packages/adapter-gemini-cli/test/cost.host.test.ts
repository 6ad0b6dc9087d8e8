import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { configure, gatedGemini, ONLY } from "./support.js";

const look = (round) => [{ name: "glob", input: { pattern: `file-${round}` } }];

test("a tuned limit holds, the guidance reaches the model, and each child's tokens are logged", async () => {
  const bench = await gatedGemini("unattended: allow\n");
  const { model } = bench;
  configure(bench, { agents: { overrides: {} }, context: { fileName: "AGENTS.md" } });
  bench.write("AGENTS.md", "Keep to my own rules.");
  const { stdout } = await gateDoctor(bench, ["tune", ...ONLY, "--yes", "--guidance"]);
  expect(stdout).toContain("of 20 steps each, to a depth of 1, with a time-out of 600 s");

  const done = [{ name: "complete_task", input: { result: { response: "Done" } } }];
  const short = model.child("The short job", look(1), look(2), done);
  const endless = model.child("The endless job", ...Array.from({ length: 30 }, (_, round) => look(round)));
  const calls = [
    ...bench.rehearsal.delegate([short]),
    { name: "invoke_agent", input: { agent_name: "reviewer", prompt: endless } },
  ];
  await bench.headless(model.parent("Do both.", calls));
  expect(model.results().join()).toContain("max turns limit (20)");
  expect(JSON.stringify(model.requests[0])).toContain("Delegation is expensive");
  expect(JSON.stringify(model.requests[0])).toContain("Keep to my own rules.");

  const latest = () => [
    ...new Map(
      bench.events().flatMap((event) => (event.type === "usage" ? [[event.child, event]] : [])),
    ).values(),
  ];
  const child = { session: bench.decisions()[0].session, model: "gemini-2.5-pro" };
  await expect
    .poll(() => latest().sort((a, b) => a.tokens - b.tokens))
    .toMatchObject([
      { ...child, tokens: 3 * TOKENS_PER_REPLY },
      // At its limit a child gets one more request, in which to hand in a result.
      { ...child, tokens: 21 * TOKENS_PER_REPLY },
    ]);

  await bench.apply(await runtime.uninstall(bench));
  expect(await runtime.tune(bench)).toEqual([]);
});
