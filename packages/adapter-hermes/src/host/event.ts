// What the shim sends. Null stands for a fact that this build of Hermes does not reveal.
import * as v from "valibot";

const maybe = v.nullable(v.boolean());
const loose = v.record(v.string(), v.unknown());

export const placeSchema = v.object({
  home: v.string(),
  cwd: v.string(),
  /** The mode variable when the plugin first loaded, and whose `.env` was in the environment then, if known. */
  launch: v.object({ mode: v.nullable(v.string()), home: v.nullable(v.string()) }),
});

/** Where Hermes holds a yes: in this profile's config, for its whole process, or for this session. */
export const grantsSchema = v.object({ profile: v.boolean(), process: v.boolean(), session: v.boolean() });

const call = { place: placeSchema, session: v.string(), id: v.string() };

const requestSchema = v.object({
  event: v.literal("request"),
  ...call,
  tool: v.string(),
  args: loose,
  nested: v.boolean(),
  model: v.string(),
  version: v.string(),
  approves: maybe,
  attendance: v.object({
    platform: v.string(),
    interactive: maybe,
    screen: v.boolean(),
    gateway: maybe,
    listening: maybe,
    singleQuery: maybe,
    unattendedPlatform: maybe,
    bypass: maybe,
    yolo: maybe,
  }),
  grants: grantsSchema,
  delegation: loose,
  approvals: loose,
});

export const eventSchema = v.variant("event", [
  v.object({ event: v.literal("ping") }),
  v.object({ event: v.literal("outcome"), ...call, outcome: v.picklist(["started", "refused", "unused"]) }),
  v.object({
    event: v.literal("usage"),
    ...call,
    model: v.nullable(v.string()),
    tokens: v.nullable(v.number()),
  }),
  requestSchema,
]);

export type RequestEvent = v.InferOutput<typeof requestSchema>;
export type ShimPlace = v.InferOutput<typeof placeSchema>;
export type HostGrants = v.InferOutput<typeof grantsSchema>;
