import { shorten } from "./text.js";

/** Whether a person may approve, or everything is refused. */
export type Mode = "approve" | "block";

/** The environment variable that can force block mode. */
export const MODE_VARIABLE = "DELEGATION_GATE_MODE";

/** Reads a mode as people type it. A word that is neither mode takes the safe side, with a warning. */
export function parseMode(text: string | undefined): { mode: Mode; warning?: string } {
  const word = text?.trim().toLowerCase() || "approve";
  if (word === "approve" || word === "block") return { mode: word };
  return { mode: "block", warning: `"${shorten(word, 40)}" is not a mode, so it counts as block` };
}
