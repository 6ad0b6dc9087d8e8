import { createBench } from "@gate/harness/testing";
import { runProgram } from "@gate/node/setup";
import { expect, test } from "vitest";
import { pinned } from "../../../test/support.js";
import { BUILT_PLUGIN } from "../dist/assets.js";
import { runtime } from "../dist/doctor.js";
import { CURRENT } from "./support.js";

const SDK = pinned("claude-code-2.1.358", "node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs");

// Its callback approves everything, which must not pass for a person's yes.
const PROGRAM = `
  const [sdk, prompt, ...paths] = process.argv.slice(1);
  const { query } = await import(sdk);
  const options = {
    plugins: paths.map((path) => ({ type: "local", path })),
    settingSources: [],
    permissionMode: "default",
    canUseTool: async (_, updatedInput) => ({ behavior: "allow", updatedInput }),
  };
  for await (const _ of query({ prompt, options }));
`;

test("an Agent SDK program that loads the plugin starts only what the policy allows", async () => {
  const bench = await createBench(runtime, CURRENT);
  async function run(size, ...plugins) {
    const before = bench.model.started().length;
    const args = ["--input-type=module", "-e", PROGRAM, SDK, bench.delegating(size), ...plugins];
    expect(await runProgram(process.execPath, args, bench)).toMatchObject({ status: 0 });
    return bench.model.started().length - before;
  }
  expect(await run(1)).toBe(1);
  expect(await run(1, BUILT_PLUGIN)).toBe(0);
  expect(bench.decisions()).toMatchObject([{ decision: "block", reason: "unattended" }]);
  bench.write("gate.yaml", "unattended: allow\nceiling: 2");
  expect(await run(3, BUILT_PLUGIN)).toBe(2);
});
