import { readFileSync } from "node:fs";
import { ATTENDED, type Obstacle, type Situation, UNATTENDED } from "@gate/core";

const UNPROVEN: Obstacle = {
  cause: "this Claude Code is not known to show a hook's question to the user",
  remedy: "The user can update Claude Code, or run it in a terminal",
};
const DONT_ASK: Obstacle = {
  cause: "Claude Code puts no questions in dontAsk mode",
  remedy: "The user can approve in another permission mode",
};

/** Recent releases name their session to hooks. An old one passes on the variables of whatever started it. */
export function isRecent(session: string): boolean {
  return process.env.CLAUDE_CODE_SESSION_ID === session;
}

/** A hook's `ask` prompts in every permission mode, so yolo never suppresses it. */
export function hookSituation(session: string, nested: boolean): Situation {
  const entrypoint = process.env.CLAUDE_CODE_ENTRYPOINT;
  const recent = isRecent(session);
  const attended = recent ? process.env.CLAUDE_CODE_SESSION_ATTENDED : undefined;
  if (attended ? attended === "0" : entrypoint?.startsWith("sdk-")) return UNATTENDED;

  // Up to 2.1.84 an `ask` that nobody sees lets the child run, and editors are reported to do the same.
  if (entrypoint === "cli" && (recent || (!nested && choseItsEntrypoint(process.argv[2])))) return ATTENDED;
  return { present: attended ? "yes" : "unknown", yolo: "no", canAsk: "unknown", obstacle: UNPROVEN };
}

/** A mod's question shows in bypass mode too. */
export function modSituation(attended: boolean, permissionMode?: string): Situation {
  if (!attended) return UNATTENDED;
  return permissionMode === "dontAsk" ? { ...ATTENDED, canAsk: "no", obstacle: DONT_ASK } : ATTENDED;
}

/** `claude -p` keeps an inherited `cli`. Only Linux shows what a process was started with. */
function choseItsEntrypoint(pid: string | undefined): boolean {
  try {
    const inherited = readFileSync(`/proc/${Number(pid)}/environ`, "latin1").split("\0");
    return !inherited.some((variable) => variable.startsWith("CLAUDE_CODE_ENTRYPOINT="));
  } catch {
    return false;
  }
}
