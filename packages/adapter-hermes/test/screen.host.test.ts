// How gate-doctor looks in a real terminal.
import { createBench, openTerminal } from "@gate/harness/testing";
import { expect, test } from "vitest";
import { DOCTOR, userEnv } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";
import { HERMES } from "./support.js";

test("the report wraps to a narrow window, and has colour unless NO_COLOR is set", async () => {
  const bench = await createBench(runtime, HERMES);
  const show = async (env) => {
    const terminal = openTerminal([process.execPath, DOCTOR], {
      cwd: bench.cwd,
      env: userEnv(bench, env),
      columns: 44,
    });
    await terminal.waitFor("fix:");
    return terminal;
  };
  const [coloured, plain] = [await show({}), await show({ NO_COLOR: "1" })];
  expect(coloured.screen({ colours: true })).toContain("\u001b[31mOPEN");
  expect(plain.screen({ colours: true })).toContain(
    "  default  OPEN\n    gate is not installed\n    fix: gate-doctor install hermes -p\n    default\n",
  );
});

test("with no runtime, try asks through an embedded agent", async () => {
  const { cwd, env } = await createBench(runtime, HERMES);
  const terminal = openTerminal(["PATH=", process.execPath, DOCTOR, "try"], { cwd, env });
  expect(await terminal.waitFor("Deny")).toMatch(
    /embedded agent[\s\S]*Start 3 subagents[\s\S]*3\. Audit the search index/,
  );
  terminal.press("Up", "Up", "Up", "Enter");
  await terminal.waitFor("3 subagents reached the scripted model");
});
