import { type Fact, fact, type Obstacle, type Situation } from "@gate/core";
import type { ToolEvent } from "./event.js";
import { originatorOf, triggerOf } from "./transcript.js";

const UNKNOWN_CLIENT: Obstacle = {
  cause:
    "this session is not known to run in Codex's terminal, so a program might answer in the user's place",
  remedy: "The user can approve from a session in a terminal",
};

export function situationOf({ transcript_path: path, permission_mode: mode }: ToolEvent): Situation {
  const present = presence(originatorOf(path), triggerOf(path));
  return {
    present,
    yolo: fact(mode === "bypassPermissions"),
    canAsk: present,
    obstacle: present === "unknown" ? UNKNOWN_CLIENT : undefined,
  };
}

/** The originator is not enough, since `codex exec resume` can carry on a person's session. */
function presence(originator: string | undefined, trigger: string | undefined): Fact {
  if (trigger === "user" && (originator === "codex-tui" || originator === "codex_exec")) return "yes";
  return trigger === "exec" || originator === "codex_exec" ? "no" : "unknown";
}
