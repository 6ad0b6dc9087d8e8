import { type Inspection, type Policy, plural } from "@gate/core";

/** What happens to a delegation, in a few words. */
export function summarize(
  policy: Policy,
  { downgrade, limitsBlock }: Pick<Inspection, "downgrade" | "limitsBlock">,
  always: boolean,
): string {
  if (policy.mode === "block") return "blocks every delegation";
  if (downgrade) return "blocks every delegation, since this version cannot ask";

  const per = policy.window === "1h" ? "an hour" : `in ${policy.window}`;
  const limits = [
    ...(policy.ceiling === "off" ? [] : [`${policy.ceiling} ${per}`]),
    ...(policy.daily === "off" ? [] : [`${policy.daily} a day`]),
  ].join(" or ");
  const unattended = policy.unattended === "allow" ? "; unattended runs may delegate" : "";
  const past = limits && `; ${limitsBlock ? "blocks" : "asks again"} past ${limits}`;
  if (always) return `"always" is stored${past || "; never asks"}`;
  const notes = (limitsBlock ? past : "") + unattended;
  if (policy.allowance > 0)
    return `asks after an allowance of ${plural(policy.allowance, "subagent")} ${per}${notes}`;
  return `asks every time${notes}`;
}
