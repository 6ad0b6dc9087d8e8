// The terminal's end of the mailbox.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Answer, DAY, MODE_VARIABLE } from "@gate/core";
import {
  ANSWER,
  collect,
  HEARTBEAT,
  pathsIn,
  post,
  QUESTION,
  questionSchema,
  readSeat,
  SEAT,
  terminalsFolder,
} from "./mailbox.js";

export interface Choice {
  title: string;
  value: Answer;
}

/** What the two lines' terminal UIs have in common. */
export interface Screen {
  session(): string | undefined;
  /** Resolves to undefined if the dialog is closed in any other way than by a choice. */
  select(title: string, choices: Choice[]): Promise<Answer | undefined>;
  close(): void;
}

// The dialog can open under a person's typing, so a stray Enter must mean no.
const CHOICES_AFRESH: Choice[] = [
  { title: "Deny", value: "deny" },
  { title: "Allow once", value: "once" },
];
const CHOICES: Choice[] = [
  ...CHOICES_AFRESH,
  { title: "Allow for this session", value: "session" },
  { title: "Allow always", value: "always" },
];
const POLL = 100;

/** Takes a seat, and shows the questions that arrive, one at a time, until the result is called. */
export function attend(home: string, screen: Screen): () => void {
  const folder = join(terminalsFolder(home), randomUUID());
  const sessions = new Set<string>();
  let seated: { at: number; session?: string } = { at: 0 };
  let shown: { path: string; expires: number } | undefined;

  function sit(): void {
    const [at, session] = [Date.now(), screen.session()];
    if (session === seated.session && Math.abs(at - seated.at) < HEARTBEAT) return;
    if (session) {
      sessions.delete(session);
      sessions.add(session);
    }
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    post(join(folder, SEAT), {
      pid: process.pid,
      at,
      sessions: [...sessions],
      mode: process.env[MODE_VARIABLE],
    });
    seated = { at, session };
  }

  async function showNext(): Promise<void> {
    for (const path of pathsIn(folder).filter((name) => name.endsWith(QUESTION))) {
      const answerPath = path.slice(0, -QUESTION.length) + ANSWER;
      const question = existsSync(answerPath) ? undefined : collect(path, questionSchema);
      if (!question || question.expires <= Date.now()) continue;
      shown = { path, expires: question.expires };
      let answer: Answer | undefined;
      try {
        answer = await screen.select(question.preview, question.afresh ? CHOICES_AFRESH : CHOICES);
      } finally {
        shown = undefined;
        if (existsSync(path)) post(answerPath, answer ?? "deny");
      }
      return;
    }
  }

  async function tick(): Promise<void> {
    sit();
    if (!shown) await showNext();
    else if (!existsSync(shown.path) || shown.expires <= Date.now()) screen.close();
  }

  removeAbandoned(home);
  sit();
  // An error must not take the terminal down. The server sees the heartbeat stop, and refuses.
  const timer = setInterval(() => tick().catch(() => {}), POLL).unref();
  return () => {
    clearInterval(timer);
    if (shown) screen.close();
    rmSync(folder, { recursive: true, force: true });
  };
}

function removeAbandoned(home: string): void {
  for (const terminal of pathsIn(terminalsFolder(home))) {
    const seat = readSeat(terminal);
    if (seat && Date.now() - seat.at > DAY) rmSync(terminal, { recursive: true, force: true });
  }
}
