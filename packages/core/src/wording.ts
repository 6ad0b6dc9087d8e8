// The sentences that the person and the model read around a decision.
import type { Decision, Standing } from "./decide.js";
import type { Policy } from "./policy.js";
import type { Request } from "./request.js";
import type { Tally } from "./tally.js";
import { shorten } from "./text.js";

type Block = Extract<Decision, { kind: "block" }>;

const CAUSE_LENGTH = 600;

/** A refusal says why and what to do instead. It never says how to lift the block. */
export function refusal(cause: string): string {
  return (
    `Delegation refused by gate: ${shorten(cause, CAUSE_LENGTH).replace(/\.$/, "")}. ` +
    "Do not retry, and do not start agents another way. Do the task yourself."
  );
}

export function causeOf({ reason, obstacle }: Block, policy: Policy): string {
  if (obstacle) return `${obstacle.cause}. ${obstacle.remedy}`;
  const unasked = "and the user cannot be asked afresh here";
  switch (reason) {
    case "mode":
      return "this session is in block mode";
    case "tampering":
      return "only the user may grant consent or change the gate";
    case "nested":
      return "a subagent may not delegate";
    case "ceiling":
      return `it would pass the ceiling of ${policy.ceiling} subagents ${period(policy)}, ${unasked}`;
    case "daily":
      return `it would pass the daily limit of ${policy.daily} subagents, ${unasked}`;
    case "uncountable":
      return `its subagents cannot be counted against the limit, ${unasked}`;
    case "unattended":
      return "nobody is there to approve it";
    case "yolo":
      return "yolo mode suppresses the question that the user requires";
    default:
      return "this host cannot put a question that only the user can answer. The user can approve from an interactive session";
  }
}

/** Where a yes would leave the limit that is nearest. */
export function progress(count: Request["count"], policy: Policy, counted: Standing["counted"]): string[] {
  if (count === "unknown") return [];
  const limits = [
    { most: policy.ceiling, total: counted.ceiling + count, span: period(policy) },
    { most: policy.daily, total: counted.daily + count, span: "in 24 hours" },
  ].flatMap(({ most, ...rest }) => (most === "off" ? [] : [{ most, ...rest }]));
  const [nearest] = limits.sort((a, b) => a.most - a.total - (b.most - b.total));
  if (!nearest) return [];
  const { total, most, span } = nearest;
  return [
    total > most
      ? `That makes ${total} ${span}, past the limit of ${most}.`
      : `That makes ${total} of ${most} ${span}.`,
  ];
}

export function recentUse({ recent = [] }: Tally): string[] {
  if (recent.length === 0) return [];
  const mean = recent.reduce((sum, { tokens }) => sum + tokens, 0) / recent.length;
  return [`Recent subagents used about ${roughly(mean)} tokens each.`];
}

function roughly(count: number): string {
  const rounded = Number(count.toPrecision(2));
  if (rounded >= 1e6) return `${rounded / 1e6}M`;
  return rounded >= 1000 ? `${rounded / 1000}k` : `${Math.round(rounded)}`;
}

/** A policy's window in words, such as `this hour`. */
export function period({ window }: Policy): string {
  return window === "1h" ? "this hour" : `in ${window}`;
}
