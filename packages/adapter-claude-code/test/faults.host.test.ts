import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "@gate/node/setup";
import { describe, expect, test } from "vitest";
import { diagnose, gateDoctor, scratch } from "../../../test/support.js";
import { breakMod, CURRENT, calls, escapes, gatedClaude, OLD, print, tamper } from "./support.js";

/** A PATH with a shell and no Node. */
function pathWithoutNode() {
  const folder = join(scratch(), "bin");
  mkdirSync(folder);
  for (const name of ["sh", "sleep", "cat"]) symlinkSync(`/bin/${name}`, join(folder, name));
  return folder;
}

describe.each([
  { layer: "2.1.358, by the mod", executable: CURRENT, program: "core" },
  { layer: "2.1.358, by the hook", executable: CURRENT, program: "hook" },
  { layer: "2.1.84", executable: OLD, program: "hook" },
])("$layer", ({ executable, program }) => {
  test("a core that crashes or hangs, or a missing Node, blocks what the policy would allow", async () => {
    const bench = await gatedClaude(executable, "unattended: allow");
    if (program === "hook") breakMod(bench);
    const { model, rehearsal } = bench;
    const after = (fault, goal) => () => {
      fault();
      return rehearsal.delegate([model.child(goal)]);
    };
    const prompt = model.parent(
      "Keep trying.",
      [calls(bench).agent("Healthy job", { run_in_background: false })],
      after(() => tamper(bench, `${program}.main.cjs`, "throw new Error('broken')"), "Crashing job"),
      after(() => tamper(bench, `${program}.main.cjs`, "setInterval(() => {}, 1000)"), "Hanging job"),
      after(() => tamper(bench, "node-path", "/no/such/node\n"), "Nodeless job"),
    );
    const command = [
      ...(executable === OLD ? [process.execPath] : []),
      executable,
      ...rehearsal.headless(prompt),
    ];
    // No code cache, which would stand in for the replaced files.
    const env = { ...bench.env, PATH: pathWithoutNode(), XDG_CACHE_HOME: "/dev/null" };
    await runProgram(command[0], command.slice(1), { cwd: bench.cwd, env });

    expect(model.started()).toEqual(["Healthy job"]);
    expect(model.results().slice(1)).toEqual([
      expect.stringContaining("its core crashed"),
      expect.stringContaining("did not answer within 12 s"),
      expect.stringContaining("Node.js was not found"),
    ]);
  });
});

test("a mod that throws on a spawn refuses it", async () => {
  const bench = await gatedClaude(CURRENT, "unattended: allow");
  const mod = readFileSync(join(bench.home, "delegation-gate/hooks/mod.js"), "utf8");
  tamper(
    bench,
    "mod.js",
    mod.replace("async function admit(ports, applicant) {", "$& throw new Error('bug');"),
  );
  const { agent, skill } = calls(bench);
  await print(bench, bench.model.parent("Try.", [agent("Agent child")], [skill("forky", "Skill child")]));
  expect(bench.model.started()).toEqual([]);
  expect(bench.model.results()).toEqual(Array(2).fill(expect.stringContaining("it could not decide")));
});

test.each([CURRENT, OLD])("Read and Bash start no process of gate's: %s", async (executable) => {
  const bench = await gatedClaude(executable);
  // The mod and every hook start gate through this one script.
  const mark = join(bench.cwd, "started");
  // As a session begins, the mod asks once for the policy's launchers.
  const noLaunchers = `echo '{"launchers":[],"files":[]}'`;
  tamper(bench, "run-hook.sh", `grep -q '"step":"watch"' && exec ${noLaunchers}; echo >>'${mark}'; exit 2`);
  bench.write(join(bench.cwd, "note.txt"), "A note");
  let startedEarly = true;
  const prompt = bench.model.parent(
    "Read, run and delegate.",
    [{ name: "Read", input: { file_path: join(bench.cwd, "note.txt") } }],
    [{ name: "Bash", input: { command: "echo A command, not claude -p" } }],
    () => {
      startedEarly = existsSync(mark);
      return bench.rehearsal.delegate(["A job"]);
    },
  );
  await print(bench, prompt);
  expect(bench.model.results().slice(0, 2)).toEqual([
    expect.stringContaining("A note"),
    expect.stringContaining("A command"),
  ]);
  expect([startedEarly, existsSync(mark)]).toEqual([false, true]);
});

test("a child that no hook can stop is an escape, which the log and the doctor show", async () => {
  const bench = await gatedClaude();
  breakMod(bench);
  calls(bench).skill("forky", "Typed child");
  await print(bench, "/forky");
  expect(bench.model.started()).toEqual(["Typed child"]);
  expect(escapes(bench)).toHaveLength(1);
  expect((await gateDoctor(bench, ["log"])).stdout).toContain("general-purpose agent");
  expect((await diagnose(bench, ["--quick"])).checks.escapes).toMatchObject({ status: "warn" });
});
