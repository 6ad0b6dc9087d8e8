import { describe, expect, test } from "vitest";
import { diagnose, gateDoctor } from "../../../test/support.js";
import { configure, gatedOpenCode, LINES, openCode } from "./support.js";

const ONLY = ["-r", "opencode"];

describe.each(LINES)("the doctor on OpenCode $line", (host) => {
  test("finds no fault once installed, and says open with a fix when the plugin fails to load", async () => {
    const bench = await openCode(host);
    expect(await gateDoctor(bench, ["install", "opencode", "--yes"])).toMatchObject({ status: 0 });
    // The conformance cases prove this install, and the release test sees a proof become `gated`.
    expect(await diagnose(bench, [...ONLY, "--quick"])).toMatchObject({ verdict: "unverified", status: 0 });

    bench.write("plugins/delegation-gate.js", 'throw new Error("damaged");');
    expect(await diagnose(bench, ONLY)).toMatchObject({
      verdict: "open",
      status: 1,
      checks: { proof: { status: "fail", fix: expect.stringContaining("gate-doctor install opencode") } },
    });
  });

  test("says open with a fix when the plugin is disabled, and a child does then start", async () => {
    const bench = await gatedOpenCode(host);
    if (host.line === 1) bench.env.OPENCODE_PURE = "1";
    else configure(bench, { plugins: ["-delegation-gate"] });
    expect(await diagnose(bench, ONLY)).toMatchObject({
      verdict: "open",
      status: 1,
      checks: {
        "plugin-enabled": { fix: expect.stringMatching(/unset OPENCODE_PURE|remove "-delegation-gate"/) },
      },
    });
    await bench.headless(bench.delegating(1));
    expect(bench.model.started()).toHaveLength(1);
  });
});
