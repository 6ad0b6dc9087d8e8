// What one yes can start. Claude Code takes its limits on children from environment variables.
import type { Change, Check, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import {
  type Exposure,
  exposureCheck,
  lowerings,
  readConfig,
  setJsoncValue,
  tuneFile,
} from "@gate/node/setup";
import { type Layer, readUserLayer, variable } from "./settings.js";

const AT_ONCE = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS";
const DEPTH = "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH";
const EFFORT = "CLAUDE_CODE_SUBAGENT_EFFORT";
/** A workflow's children do not count toward `AT_ONCE`. */
const WORKFLOW_AT_ONCE = "CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS";

/** The newest first. `reads` are the variables that those releases are known to honour. */
const RELEASES = [
  { range: ">=2.1.358", atOnce: 64, depth: 3, reads: [AT_ONCE, DEPTH, EFFORT, WORKFLOW_AT_ONCE] },
  { range: ">=2.1.219", atOnce: 20, depth: 3, reads: [AT_ONCE, DEPTH] },
  { range: ">=2.1.217", atOnce: 20, depth: 1, reads: [AT_ONCE, DEPTH] },
  { range: ">=2.1.172", depth: 5, reads: [] },
];
const EARLIEST = { atOnce: undefined, depth: 1, reads: [] };

export function exposure(target: Target, layers: Layer[]): Check {
  const { workflowAtOnce = 0, atOnce, ...rest } = limitsOf(target, layers);
  return exposureCheck({ ...rest, atOnce: atOnce && Math.max(atOnce, workflowAtOnce) });
}

export async function tune(target: Target): Promise<Change[]> {
  // A project's looser value must not be a reason to replace the profile's tighter one.
  const user = readUserLayer(target.home);
  const limits = limitsOf(target, [user]);
  const lowered = [
    ...lowerings(limits, { atOnce: AT_ONCE, depth: DEPTH, effort: EFFORT }),
    ...lowerings({ atOnce: limits.workflowAtOnce }, { atOnce: WORKFLOW_AT_ONCE }),
  ].filter(([name, value]) => {
    const now = variable(target, [user], name)?.value.trim();
    // Whatever a release makes of 0, it was meant to be tighter.
    return reads(target, name) && now !== value && now !== "0";
  });

  const after = lowered.reduceRight(
    (text, [name, value]) => setJsoncValue(text, ["env", name], String(value)),
    readConfig(user.path) ?? "",
  );
  return tuneFile(target.home, user.path, after);
}

function limitsOf(target: Target, layers: Layer[]): Exposure & { workflowAtOnce?: number } {
  const text = (name: string) => variable(target, layers, name)?.value.trim() || undefined;
  const honoured = (name: string) => (reads(target, name) ? text(name) : undefined);
  const count = (name: string) =>
    /^0*[1-9]\d*$/.test(honoured(name) ?? "") ? Number(text(name)) : undefined;
  const release = releaseOf(target);
  const model = text("CLAUDE_CODE_SUBAGENT_MODEL");
  return {
    atOnce: count(AT_ONCE) ?? release.atOnce,
    workflowAtOnce: count(WORKFLOW_AT_ONCE),
    depth: count(DEPTH) ?? release.depth,
    // The first also binds the parent, so it is not gate's to change.
    effort: text("CLAUDE_CODE_EFFORT_LEVEL") ?? honoured(EFFORT) ?? "the parent's",
    model: model === "inherit" ? undefined : model,
  };
}

function reads(target: Target, name: string): boolean {
  return releaseOf(target).reads.includes(name);
}

/** A release that does not give its version is taken for a recent one. */
function releaseOf({ version }: Target): { atOnce?: number; depth: number; reads: string[] } {
  return RELEASES.find(({ range }) => inRange(version, range) !== "no") ?? EARLIEST;
}
