import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { type Fact, fact, type Obstacle, type Situation } from "@gate/core";
import type { ToolEvent } from "./event.js";

const UNKNOWN_CLIENT: Obstacle = {
  cause:
    "this session is not known to run in Codex's terminal, so a program might answer in the user's place",
  remedy: "The user can approve from a session in a terminal",
};

const HEADER = 16 * 1024;
const CHUNK = 256 * 1024;
const OVERLAP = 1024;
const MOST_SEARCHED = 256 * 1024 * 1024;

// Anchored to the start of a record, where no text of the model can be.
const TURN_START =
  /\n\{[^{\n]{0,200}\{"type":"task_started","turn_attribution":\{[^{}\n]{0,400}"turn_trigger":"(user|exec)"/g;

export function situationOf({ transcript_path: path, permission_mode: mode }: ToolEvent): Situation {
  const present = path && statSync(path, { throwIfNoEntry: false })?.isFile() ? presence(path) : "unknown";
  return {
    present,
    yolo: fact(mode === "bypassPermissions"),
    canAsk: present,
    obstacle: present === "unknown" ? UNKNOWN_CLIENT : undefined,
  };
}

/** The header names the client that began the session, but `codex exec resume` can carry on a person's. */
function presence(transcript: string): Fact {
  const file = openSync(transcript, "r");
  try {
    const originator = read(file, 0, HEADER).match(/"originator":"([^"]*)"/)?.[1];
    const trigger = latestTrigger(file);
    if (trigger === "user" && (originator === "codex-tui" || originator === "codex_exec")) return "yes";
    return trigger === "exec" || originator === "codex_exec" ? "no" : "unknown";
  } finally {
    closeSync(file);
  }
}

/** Who began the latest turn that a client began. A child's turn has the trigger of its parent's. */
function latestTrigger(file: number): string | undefined {
  const { size } = fstatSync(file);
  for (let end = size; end > Math.max(0, size - MOST_SEARCHED); end -= CHUNK) {
    const start = Math.max(0, end - CHUNK);
    const latest = [...read(file, start, end - start + OVERLAP).matchAll(TURN_START)].at(-1);
    if (latest) return latest[1];
  }
  return undefined;
}

function read(file: number, start: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString("latin1", 0, readSync(file, buffer, 0, length, start));
}
