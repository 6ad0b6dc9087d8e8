// The server's end of the mailbox.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "@gate/core";
import {
  ANSWER,
  answerSchema,
  collect,
  isOccupied,
  type Prompt,
  pathsIn,
  post,
  QUESTION,
  readSeat,
  type Seat,
  terminalsFolder,
} from "./mailbox.js";

interface Terminal extends Seat {
  folder: string;
}

// Well within the ten minutes for which the ledger holds a question's children.
const TIME_TO_ANSWER = 5 * 60_000;
const POLL = 50;

export function liveTerminals(home: string): Terminal[] {
  return pathsIn(terminalsFolder(home)).flatMap((folder) => {
    const seat = readSeat(folder);
    return isOccupied(seat) ? [{ ...seat, folder }] : [];
  });
}

/** The terminal that this server runs inside, or else one that shows or has shown the conversation. */
export function findTerminal(home: string, lineage: readonly string[]): Terminal | undefined {
  const terminals = liveTerminals(home);
  const shows = (sessions: string[]) => sessions.some((id) => lineage.includes(id));
  return (
    terminals.find(({ pid }) => pid === process.pid) ??
    terminals.find(({ sessions }) => shows(sessions.slice(-1))) ??
    terminals.find(({ sessions }) => shows(sessions))
  );
}

/** A time-out, or a terminal that goes away, is a no. */
export async function ask({ folder }: Terminal, question: Omit<Prompt, "expires">): Promise<Answer> {
  const path = join(folder, randomUUID());
  const expires = Date.now() + TIME_TO_ANSWER;
  try {
    post(path + QUESTION, { ...question, expires });
    while (Date.now() < expires && isOccupied(readSeat(folder))) {
      const answer = collect(path + ANSWER, answerSchema);
      if (answer) return answer;
      await sleep(POLL);
    }
    return "deny";
  } finally {
    for (const kind of [QUESTION, ANSWER]) rmSync(path + kind, { force: true });
  }
}
