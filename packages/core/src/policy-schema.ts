// Apart from the index, so that a hook with no policy file never builds the schema.
import * as z from "zod/mini";
import type { Duration } from "./duration.js";
import type { Policy } from "./policy.js";

const count = (error: string) => z.int(error).check(z.gte(0, error));
const LIMIT = "a whole number or off";
const limit = z.union([count(LIMIT), z.literal("off")], LIMIT);
const permission = z.enum(["allow", "block"], "allow or block");
const DURATION = "a duration such as 90s, 30m, 1h or 7d";
const duration = z.string(DURATION).check(z.regex(/^[1-9]\d{0,4}[smhd]$/, DURATION));

const PROGRAMS = "a list of programs' names, such as [ask-bot, bridge.py]";

/** The settings of one policy file. Each error message completes "must be ...". */
export const policySchema = z.partial(
  z.strictObject({
    mode: z.enum(["approve", "block"], "approve or block"),
    allowance: count("a whole number"),
    ceiling: limit,
    window: duration as z.ZodMiniType<Duration>,
    daily: limit,
    nested: permission,
    yolo: permission,
    unattended: permission,
    launchers: z.array(z.string(PROGRAMS).check(z.regex(/^[\w.+-]{1,100}$/, PROGRAMS)), PROGRAMS),
  }),
) satisfies z.ZodMiniType<Partial<Policy>>;

/** A line of help for each key of a policy. */
export const POLICY_HELP: Record<keyof Policy, string> = {
  mode: "approve (ask a person) or block",
  allowance: "children per window that start without a question",
  ceiling: "children per window past which no earlier yes counts, or off",
  window: "the rolling period of allowance and ceiling, per session",
  daily: "like ceiling, but per profile over 24 hours, or off",
  nested: "allow or block: a child delegates, under these same rules",
  yolo: "allow or block: a person's yolo mode suppresses the prompt",
  unattended: "allow or block: nobody is there to ask",
  launchers: "more programs whose every run from the shell starts an agent",
};
