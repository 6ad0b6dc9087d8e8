import { type Fact, fact, type Obstacle, type Situation } from "@gate/core";
import { detect, downgradeOf, inRange } from "@gate/detect";
import { APPROVE, NAMES_REQUESTER } from "../facts.js";
import type { Conversation } from "./conversation.js";
import type { Context } from "./event.js";

const NESTED: Obstacle = {
  cause: "OpenClaw cannot show the user a prompt from inside a subagent",
  remedy: "The user decides on more subagents from the main conversation",
};
const WOKEN: Obstacle = {
  cause: "OpenClaw cannot show the user a prompt in a turn that a finished subagent woke",
  remedy: "The user decides on more subagents with their next message",
};

export function situationOf(context: Context, conversation: Conversation, version?: string): Situation {
  const obstacle = obstacleOf(context, conversation);
  return {
    present: presence(context, conversation, version),
    // Full access does not suppress a plugin's prompt.
    yolo: "no",
    canAsk: fact(!obstacle),
    obstacle,
    downgrade: downgradeOf(detect(APPROVE, { version })),
  };
}

/** A child and a woken parent carry the channel of the turn that began the work. */
function presence({ requester }: Context, { rootKey }: Conversation, version?: string): Fact {
  if (/^agent:[^:]+:cron:/.test(rootKey) || ["cron", "heartbeat"].includes(requester?.channel ?? ""))
    return "no";
  if (requester) return fact(Boolean(requester.channel));
  return inRange(version, NAMES_REQUESTER) === "yes" ? "no" : "unknown";
}

/** Where this finds none and OpenClaw still cannot ask, OpenClaw itself refuses the call. */
function obstacleOf({ runId, requester }: Context, { nested }: Conversation): Obstacle | undefined {
  // The owner can open a child's session and write in it.
  if (nested && !requester?.senderIsOwner) return NESTED;
  return runId.startsWith("announce:") ? WOKEN : undefined;
}
