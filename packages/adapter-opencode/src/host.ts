import { ATTENDED, type Host, type Situation, UNATTENDED, type Verdict } from "@gate/core";
import { parseEvent } from "@gate/node";
import * as v from "valibot";

// OpenCode rejects a malformed call itself, after the hook, in words from which the model can mend it.
const modelText = v.pipe(
  v.unknown(),
  v.transform((value) => (typeof value === "string" ? value : "")),
);

const workSchema = v.variant("kind", [
  v.object({
    kind: v.literal("child"),
    description: modelText,
    prompt: modelText,
    /** The child has a conversation already, so the prompt is not all that it knows. */
    resumed: v.optional(v.boolean()),
    model: v.optional(v.string()),
    inherited: v.optional(v.boolean()),
    steps: v.optional(v.number()),
  }),
  v.object({
    kind: v.literal("shell"),
    command: v.string(),
    /** Why the lineage is not known. It refuses a launch, and leaves any other command alone. */
    fault: v.optional(v.string()),
  }),
]);

const delegationSchema = v.object({
  place: v.object({ home: v.string(), cwd: v.string(), mode: v.optional(v.string()) }),
  /** The calling session, and then its ancestors up to the root. */
  lineage: v.tupleWithRest([v.string()], v.string()),
  id: v.string(),
  route: v.string(),
  work: workSchema,
  /** Who could answer: gate's dialog, a client that lacks it, or nobody. */
  audience: v.picklist(["dialog", "other-client", "nobody"]),
});

/** One call of either line. It starts or wakes exactly one child, or runs a command that may launch some. */
export type Delegation = v.InferInput<typeof delegationSchema>;

// `--auto` answers only OpenCode's own prompts, so yolo never applies.
const SITUATIONS: Record<Delegation["audience"], Situation> = {
  dialog: ATTENDED,
  nobody: UNATTENDED,
  "other-client": {
    present: "unknown",
    yolo: "no",
    canAsk: "no",
    obstacle: {
      cause: "this OpenCode client does not show gate's dialog",
      remedy: "The user can approve in OpenCode's full terminal UI",
    },
  },
};

export const host: Host<Verdict> = {
  room: { length: 600 },

  translate(input) {
    const { place, lineage, id, route, work, audience } = parseEvent(delegationSchema, input);
    const call = { session: lineage.at(-1) ?? lineage[0], id, route, nested: lineage.length > 1 };
    const situation = SITUATIONS[audience];
    if (work.kind === "shell") {
      const { command, fault: cause } = work;
      const downgrade = cause ? { cause, remedy: "The user can run the command themselves" } : undefined;
      return { kind: "shell", place, call, command, situation: { ...situation, downgrade } };
    }
    const { description, prompt, resumed, model, inherited, steps } = work;
    const goal = description && prompt ? `${description}: ${prompt}` : description || prompt;
    const child = { goal, brief: resumed ? undefined : prompt, woken: resumed, model, inherited, steps };
    return { kind: "request", place, request: { ...call, count: 1, children: [child] }, situation };
  },

  reply: (verdict) => verdict,
};
