import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readLaunch } from "@gate/node";
import { runProgram } from "@gate/node/setup";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { chat, gatedCodex, tamper, VERSIONS } from "./support.js";

/** Puts a script in the place of the installed Node. It runs a line of the test's choice first. */
async function standInForNode(bench) {
  const node = join(scratch(), "node");
  const runFirst = (line) =>
    writeFileSync(node, `#!/bin/sh\n${line}\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
  runFirst("");
  await tamper(bench, { "node-path": `${node}\n` });
  return runFirst;
}

describe.each(VERSIONS)("Codex %s", (_, executable) => {
  test("a hook that crashes, hangs, babbles or is killed blocks, and a sound one does not", async () => {
    const bench = await gatedCodex(executable);
    const { model, rehearsal } = bench;
    bench.write("gate.yaml", "unattended: allow\n");
    const runFirst = await standInForNode(bench);
    const faults = ["exit 1", "exec sleep 600", "echo hello; exit 0", "exit 0", "kill -9 $PPID; exit 0", ""];
    const steps = faults.map((fault, index) => () => {
      runFirst(`case $1 in *hook.cjs) ${fault} ;; esac`);
      return rehearsal.delegate([model.child(`Job number ${index}`)]);
    });
    await bench.headless(model.parent("Try them all.", ...steps));
    expect(model.started()).toEqual(["Job number 5"]);
    for (const cause of ["crashed with exit status 1", "did not answer within 12 s", "gave no reply"])
      expect(model.results().join()).toContain(cause);
  });

  test("a missing Node blocks, even if the user's shell prints as it starts", async () => {
    const bench = await gatedCodex(executable);
    bench.write("gate.yaml", "unattended: allow\n");
    await tamper(bench, { "node-path": "/removed/node\n" });
    const folder = scratch({ startup: "echo Welcome\n" });
    for (const tool of ["sh", "sleep"]) symlinkSync(`/bin/${tool}`, join(folder, tool));
    const env = { ...bench.env, PATH: folder, BASH_ENV: join(folder, "startup") };
    const run = () =>
      runProgram(process.execPath, [executable, ...bench.rehearsal.headless(bench.delegating(1))], {
        ...bench,
        env,
      });

    await run();
    expect(bench.model.started()).toEqual([]);
    expect(bench.model.results().join()).toContain("Node.js was not found");
    // As after a version manager has replaced the Node that installed gate.
    symlinkSync(process.execPath, join(folder, "node"));
    await run();
    expect(bench.model.started()).toHaveLength(1);
  });

  test("a server that is killed or stopped while it asks blocks", async () => {
    const bench = await gatedCodex(executable);
    const pids = join(scratch(), "pids");
    (await standInForNode(bench))(`case $1 in *server.main.cjs) echo $$ >> '${pids}' ;; esac`);
    const signalServers = (name) => {
      for (const pid of readFileSync(pids, "utf8").trim().split("\n"))
        if (readLaunch(pid)?.args.includes("./server.main.cjs")) process.kill(Number(pid), name);
    };
    onTestFinished(() => signalServers("SIGKILL"));

    // A terminal for each, so that their silences overlap.
    const refusals = [];
    for (const signal of ["SIGKILL", "SIGSTOP"]) {
      const person = await chat(bench);
      const prompt = bench.delegating(1);
      await person.terminal.type(prompt);
      await person.question();
      signalServers(signal);
      const last = () =>
        bench.model.requests.findLast(({ messages }) => JSON.stringify(messages).includes(prompt));
      refusals.push(() => last().messages.findLast(({ role }) => role === "tool")?.content);
    }
    for (const refusal of refusals)
      await expect.poll(refusal, { timeout: 90_000 }).toContain("was silent for 20 s");
    expect(bench.model.started()).toEqual([]);
    expect(bench.events().filter(({ outcome }) => outcome === "refused")).toHaveLength(2);
  });
});
