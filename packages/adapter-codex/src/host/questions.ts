// How the hook, which decides, and the MCP server, which can show a menu, pass a question between them.
// A question is a file whose extension is its state, and each change of state is one atomic rename.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Answer, Place, Question } from "@gate/core";
import { stateFolder } from "@gate/node";

/** As long as the core holds a question's children. */
export const ANSWER_WITHIN = 10 * 60_000;
/** A server that neither takes a question nor touches it for this long is dead or hung. */
export const SILENCE = 20_000;

const STATES = ["draft", "posted", "shown", "answered"] as const;

export interface Ticket {
  home: string;
  session: string;
  id: string;
  afresh: boolean;
  at: number;
}

export interface Posted {
  id: string;
  preview: string;
  afresh: boolean;
}

const folderOf = (home: string) => join(stateFolder(home), "questions");
const pathOf = (home: string, id: string, state: (typeof STATES)[number]) =>
  join(folderOf(home), `${id}.${state}`);

export function postQuestion(
  { home }: Place,
  { request: { session, id }, preview, afresh }: Question,
): Ticket {
  mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
  publish(home, id, "posted", JSON.stringify({ id, preview, afresh } satisfies Posted));
  return { home, session, id, afresh, at: Date.now() };
}

/** The questions of a turn that nobody has taken yet. Each is taken once. */
export function takeQuestions(home: string, turn: string): Posted[] {
  const names = unlessGone(() => readdirSync(folderOf(home))) ?? [];
  return names
    .filter((name) => name.startsWith(`${turn}.`) && name.endsWith(".posted"))
    .flatMap((name) => {
      const id = name.slice(0, -".posted".length);
      const taken = unlessGone(() => {
        renameSync(pathOf(home, id, "posted"), pathOf(home, id, "shown"));
        return JSON.parse(readFileSync(pathOf(home, id, "shown"), "utf8")) as Posted;
      });
      return taken ?? [];
    });
}

/** Tells the hook that the question is still on the screen. False once the hook has withdrawn it. */
export function keepShowing(home: string, id: string): boolean {
  const now = new Date();
  const touched = unlessGone(() => {
    utimesSync(pathOf(home, id, "shown"), now, now);
    return true;
  });
  return touched ?? false;
}

export function postAnswer(home: string, id: string, answer: Answer): void {
  if (keepShowing(home, id)) publish(home, id, "answered", answer);
}

export function readAnswer({ home, id }: Ticket): string | undefined {
  return unlessGone(() => readFileSync(pathOf(home, id, "answered"), "utf8"));
}

export function lastSignOfLife({ home, id, at }: Ticket): number {
  return statSync(pathOf(home, id, "shown"), { throwIfNoEntry: false })?.mtimeMs ?? at;
}

export function withdraw({ home, id }: Ticket): void {
  for (const state of STATES) rmSync(pathOf(home, id, state), { force: true });
}

/** Removes what was left when Codex ended a hook in the middle of its wait. */
export function sweep(home: string): void {
  for (const name of unlessGone(() => readdirSync(folderOf(home))) ?? []) {
    const path = join(folderOf(home), name);
    unlessGone(() => Date.now() - statSync(path).mtimeMs > ANSWER_WITHIN && rmSync(path));
  }
}

function publish(home: string, id: string, state: "posted" | "answered", text: string): void {
  writeFileSync(pathOf(home, id, "draft"), text, { mode: 0o600 });
  renameSync(pathOf(home, id, "draft"), pathOf(home, id, state));
}

function unlessGone<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
