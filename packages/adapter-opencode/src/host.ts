import { ATTENDED, type Host, type Situation, UNATTENDED, type Verdict } from "@gate/core";
import { parseEvent } from "@gate/node";
import * as v from "valibot";

// OpenCode rejects a malformed call itself, after the hook, in words from which the model can mend it.
const modelText = v.pipe(
  v.unknown(),
  v.transform((value) => (typeof value === "string" ? value : "")),
);

const delegationSchema = v.object({
  place: v.object({ home: v.string(), cwd: v.string(), mode: v.optional(v.string()) }),
  /** The calling session, and then its ancestors up to the root. */
  lineage: v.tupleWithRest([v.string()], v.string()),
  id: v.string(),
  route: v.string(),
  child: v.object({
    description: modelText,
    prompt: modelText,
    model: v.optional(v.string()),
    inherited: v.optional(v.boolean()),
    steps: v.optional(v.number()),
  }),
  /** Who could answer: gate's dialog, a client that lacks it, or nobody. */
  audience: v.picklist(["dialog", "other-client", "nobody"]),
});

/** One call of either line. It starts or wakes exactly one child. */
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
    const { place, lineage, id, route, child, audience } = parseEvent(delegationSchema, input);
    const { description, prompt, ...cost } = child;
    const goal = description && prompt ? `${description}: ${prompt}` : description || prompt;
    const request = {
      session: lineage.at(-1) ?? lineage[0],
      id,
      route,
      count: 1,
      children: [{ goal, ...cost }],
      nested: lineage.length > 1,
    };
    return { kind: "request", place, request, situation: SITUATIONS[audience] };
  },

  reply: (verdict) => verdict,
};
