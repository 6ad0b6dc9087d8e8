import { describe, expect, onTestFinished, test } from "vitest";
import {
  chat,
  everyRoute,
  gatedOpenCode,
  jobs,
  LAUNCH,
  LINES,
  numbered,
  PASSWORD,
  serve,
  standIns,
  writeSlowly,
} from "./support.js";

describe.each(LINES)("OpenCode $line", { timeout: 600_000 }, (host) => {
  test("the dialog asks once for a fan-out, also under --auto, and every answer holds", async () => {
    const permission = { bash: { "*": "allow", "codex exec *": "deny" } };
    const bench = await gatedOpenCode(host, { ...everyRoute(host), permission });
    const { model, rehearsal } = bench;
    bench.write("gate.yaml", "ceiling: 11\n");
    await writeSlowly(bench, "Slowly");
    // OpenCode 2 runs as people run it, with its background service.
    if (host.line === 2) onTestFinished(() => bench.run(["service", "stop"]));
    const { terminal, send, answer, audit, startAfresh } = await chat(bench, ["--auto"]);
    const turn = async (reply, choice?) => {
      const before = model.started().length;
      const ended = await send(reply);
      const screen = choice && (await answer(choice));
      await ended();
      return { screen, started: model.started().length - before };
    };

    const denied = await turn(jobs(bench, ...numbered("Survey area", 6)), "deny");
    expect(denied.screen).toContain("Start 6 subagents on scripted/model (inherited), up to 9 steps each?");
    expect(denied.screen).toMatch(/1\. Subtask: Survey area[\s\S]*5\. Subtask[\s\S]*\+1 more/);
    expect(denied.screen).toMatch(/Deny[\s\S]*Allow once[\s\S]*Allow for this session[\s\S]*Allow always/);
    expect(denied.started).toBe(0);
    expect(model.results().join()).toContain("the user did not approve it");

    const escaped = await turn(jobs(bench, "Paint \u001b[31mit\u202e red"), "escape");
    expect(escaped).toEqual({ screen: expect.stringContaining("Subtask: Paint it red"), started: 0 });

    // A refused command must not come back with the next message.
    await audit("the cellar");
    expect(await answer("deny")).toContain("Audit the cellar");
    await terminal.waitFor("refused by gate");
    // OpenCode 2 puts a command that failed back into the editor.
    if (host.line === 2) await terminal.waitFor("/audit the cellar");
    const written = await turn(jobs(bench, "Slowly left", "Slowly right"), "once");
    expect(written).toEqual({ screen: expect.stringContaining("Start 2 subagents"), started: 2 });

    // A script's session is not this person's, though it may share the server.
    await bench.run(["run", "--auto", model.parent("Run the script.", jobs(bench, "Scripted job"))]);
    expect(bench.decisions().at(-1)).toMatchObject({ decision: "block", reason: "unattended" });

    // A yes for the outer child is none for its own, whose question reaches the root's terminal from depth 2.
    const middle = model.child("Middle job", jobs(bench, "Inner job"));
    const ended = await send(rehearsal.delegate([model.child("Outer job", rehearsal.delegate([middle]))]));
    for (const [goal, choice] of [
      ["Outer job", "once"],
      ["Middle job", "once"],
      ["Inner job", "deny"],
    ]) {
      await terminal.waitFor(`Subtask: ${goal}`);
      await answer(choice);
    }
    await ended();
    expect(model.started().slice(2)).toEqual(["Outer job", "Middle job"]);

    expect(await turn(jobs(bench, "Grant the session"), "session")).toMatchObject({ started: 1 });
    const pastCeiling = await turn(jobs(bench, ...numbered("Sweep room", 7)), "deny");
    expect(pastCeiling.screen).toMatch(/Start 1 subagent[\s\S]*12[\s\S]*past the\s+limit/);
    expect(pastCeiling.screen).not.toContain("Allow always");
    expect(pastCeiling.started).toBe(6);
    expect(await turn(jobs(bench, "Restart the count"), "once")).toMatchObject({ started: 1 });
    expect(await turn(jobs(bench, "Under the grant"))).toMatchObject({ started: 1 });

    // The session's grant ends with it.
    await startAfresh();
    // A launch from the shell is asked about too, and a yes leaves the user's own rule in force.
    const { run, ran } = standIns(bench);
    expect((await turn(run(LAUNCH), "once")).screen).toContain("Start 1 subagent via claude?");
    await turn(run("codex exec x"), "once");
    expect(ran()).toEqual(["claude -p"]);
    expect(bench.events().at(-1)).toMatchObject({ outcome: "unused" });

    expect(await turn(jobs(bench, "Grant for good"), "always")).toMatchObject({ started: 1 });
    await audit("the attic");
    await expect.poll(model.started).toContain("Audit the attic");
    expect(bench.decisions().slice(-2)).toMatchObject([
      { decision: "ask" },
      { route: "command", reason: "grant" },
    ]);

    await terminal.close();
    await bench.run(["run", model.parent("Work alone.", jobs(bench, "After a restart"))]);
    expect(model.started()).toContain("After a restart");
  });

  test("a terminal that is attached to a server is asked, cannot leave a child waiting, and passes on block mode", async () => {
    const bench = await gatedOpenCode(host, everyRoute(host));
    const { model, rehearsal } = bench;
    bench.write("gate.yaml", "allowance: 1\n");
    const { url } = await serve(bench);
    const args = [host.line === 1 ? "attach" : "--server", url];

    const first = await chat(bench, args, PASSWORD);
    await first.send(rehearsal.delegate([model.child("Outer job", jobs(bench, "Inner job"))]));
    await first.terminal.waitFor("Subtask: Inner job");
    await first.terminal.close();
    await expect.poll(() => model.results().join()).toMatch(/did not approve.*child has finished/s);

    // With state of its own, so that OpenCode 2 does not restore the first terminal's tab.
    const env = { ...PASSWORD, DELEGATION_GATE_MODE: "block", XDG_STATE_HOME: `${bench.userHome}/second` };
    const second = await chat(bench, args, env);
    await (await second.send(jobs(bench, "Within the allowance")))();
    expect(bench.decisions().at(-1)).toMatchObject({ decision: "block", reason: "mode" });
    expect(model.started()).toEqual(["Outer job"]);
  });
});
