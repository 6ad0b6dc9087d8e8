import { availableParallelism } from "node:os";
import { type Check, DEFAULT_POLICY, type Mode, messageOf, type Policy } from "@gate/core";
import { effectiveMode } from "@gate/detect";
import { type Proof, prove, withStage } from "@gate/harness";
import { fail } from "@gate/node/setup";
import pLimit from "p-limit";
import { policyChecks, recordChecks } from "./common-checks.js";
import { withProgress } from "./progress.js";
import type { Subject } from "./subjects.js";
import { summarize } from "./summary.js";

export interface Report extends Subject {
  mode: { configured: Mode; effective: Mode };
  verdict: Proof["result"];
  /** What happens to a delegation on this profile. */
  summary: string;
  checks: Check[];
}

// A proof runs the runtime twice at once.
const AT_ONCE = Math.min(4, Math.max(2, Math.floor(availableParallelism() / 2)));

export function examineAll(subjects: Subject[], { quick = false }): Promise<Report[]> {
  const limit = pLimit(AT_ONCE);
  return withProgress(quick ? "Checking" : "Proving", subjects.length, (advance) =>
    limit.map(subjects, (subject) => examine(subject, quick).finally(advance)),
  );
}

export function hasFailed({ checks }: Report): boolean {
  return checks.some(({ status }) => status === "fail" || status === "unverified");
}

async function examine(subject: Subject, quick: boolean): Promise<Report> {
  const { runtime, target } = subject;
  const report: Report = {
    ...subject,
    mode: { configured: "block", effective: "block" },
    verdict: "unverified",
    summary: "",
    checks: [],
  };
  try {
    const loaded = await policyChecks(subject);
    const policy: Policy = loaded.policy ?? { ...DEFAULT_POLICY, mode: "block" };
    const inspection = await withStage(target, (stage) => runtime.inspect(target, stage, policy));
    const { checks, off, downgrade } = inspection;
    const record = recordChecks(subject);
    report.mode = { configured: policy.mode, effective: effectiveMode(policy.mode, downgrade) };
    report.summary = off ?? summarize(policy, inspection, record.always);
    report.checks = [...checks, ...loaded.checks, ...record.checks];

    if (off) {
      // With nothing to gate, a missing gate is no fault.
      const proof = quick ? undefined : await prove(runtime, target, { expectOff: true });
      if (!proof || proof.result === "off") {
        const passed = report.checks.filter(({ status }) => status === "pass");
        return { ...report, verdict: "off", checks: proof ? [...passed, proof.check] : passed };
      }
      return conclude({ ...report, summary: summarize(policy, inspection, record.always) }, proof);
    }
    return conclude(report, quick || hasFailed(report) ? undefined : await prove(runtime, target));
  } catch (error) {
    return conclude({
      ...report,
      checks: [
        ...report.checks,
        fail("inspection", messageOf(error), "mend this, and run gate-doctor again"),
      ],
    });
  }
}

/** Only a proof gives `gated`, and only where nothing else failed. */
function conclude(report: Report, proof?: Proof): Report {
  const concluded = { ...report, checks: proof ? [...report.checks, proof.check] : report.checks };
  if (concluded.checks.some((check) => check.status !== "pass" && check.opens))
    return { ...concluded, verdict: "open" };
  return { ...concluded, verdict: proof && !hasFailed(concluded) ? proof.result : "unverified" };
}
