// What a yes costs: frugal settings, tokens, and agents launched from the shell.
import { TOKENS_PER_REPLY } from "@gate/harness";
import { expect, test } from "vitest";
import { gateDoctor } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { gatedOpenCode, jobs, LAUNCH, LINES, standIns } from "./support.js";

test.each(LINES)(
  "OpenCode $line obeys tune, and gate measures children and watches the shell",
  async (host) => {
    const depth = { subagent_depth: 4 };
    const bench = await gatedOpenCode(host, {
      agent: { title: { disable: true }, general: { permission: { task: "allow" } } },
      ...(host.line === 1 ? depth : { experimental: depth }),
    });
    const { model, rehearsal } = bench;
    const { stdout } = await gateDoctor(bench, ["tune", "-r", "opencode", "--yes", "--guidance"]);
    expect(stdout).toContain("of 20 steps each, to a depth of 1");
    await bench.apply(await runtime.uninstall(bench));
    expect(await runtime.tune(bench)).toEqual([]);
    await bench.install();

    bench.write("gate.yaml", "launchers: [ask-bot]\n");
    const { run, ran } = standIns(bench);
    const ordinary = ["claude --version", "codex login", 'echo "claude -p x"', 'git commit -m "codex exec"'];
    const commands = [...ordinary, "ask-bot hi", "gate-doctor allow always", LAUNCH];
    const allowed = () => {
      bench.write("gate.yaml", "allowance: 3\n");
      return run(LAUNCH);
    };
    const look = [{ name: "read", input: { filePath: "ran", path: "ran" } }];
    const child = model.child("Search the notes", look, jobs(bench, "Dig deeper"));
    await bench.headless(model.parent("Work.", ...commands.map(run), allowed, rehearsal.delegate([child])));

    expect(ran()).toEqual(["claude --version", "codex login", "git commit", "claude -p"]);
    expect(bench.decisions()).toMatchObject([
      { decision: "block", preview: "Start 1 subagent via ask-bot?\nask-bot hi" },
      { decision: "block", reason: "tampering" },
      { decision: "block", preview: "Start 1 subagent via claude?\nclaude -p fix it" },
      { decision: "allow", reason: "allowance" },
      { decision: "allow", preview: expect.stringContaining("up to 20 steps") },
      { decision: "allow", preview: expect.stringContaining("Dig deeper") },
    ]);
    expect(model.started()).toEqual([child]);
    expect(model.results().join()).toContain("Subagent depth limit reached (1)");
    expect(JSON.stringify(model.requests[0])).toContain("Delegation is expensive");
    expect(bench.events().filter(({ type }) => type === "usage")).toMatchObject([
      { session: bench.decisions()[0].session, model: "scripted/model", tokens: 3 * TOKENS_PER_REPLY },
    ]);
  },
);
