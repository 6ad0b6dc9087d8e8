// Agents launched from the shell. A command that names no launcher never leaves Claude Code's process.
import { launchPattern } from "@gate/core";
import type { Decided, Desk, Ports } from "./desk.js";
import type { Engine, ToolCheck } from "./engine.js";
import { callOf, portsOf, runCore } from "./ports.js";

const PASS = { kind: "pass" } as const;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/gs;
const PATIENCE = 3000;

let pattern = launchPattern([]);
let watched: { files: string[]; stamp: string } | undefined;
let refreshing: Promise<void> | undefined;

/** Learns the policy's own launchers in the background, unless no policy file has changed. */
export function refreshLaunchers($: Engine): void {
  // A faulty core leaves the launchers as they were.
  refreshing ??= refresh($)
    .catch(() => undefined)
    .finally(() => {
      refreshing = undefined;
    });
}

export async function checkCommand(
  $: Engine,
  desk: Desk,
  { tool, tool_use_id: id, agentId, input: { command } }: ToolCheck,
  signal: AbortSignal,
): Promise<Decided> {
  if (id === undefined || command === undefined) return PASS;
  if (refreshing) await Promise.race([refreshing, $.clock.sleep(PATIENCE)]);
  if (!pattern.test(command)) return PASS;

  const call = await callOf($, id);
  const request = { step: "shell", ...call, route: tool, nested: agentId !== undefined, command } as const;
  const ports = portsOf($, signal);
  const core: Ports["core"] = async (message) => {
    const verdict = await ports.core(message);
    return message === request && verdict.unanswered && !seemsToLaunch(command) ? PASS : verdict;
  };
  return desk.admit({ ...ports, core }, { request, order: 0, siblingsDue: () => false });
}

/** The guess for when the core cannot parse the command: a name in a commit message launches nothing. */
export function seemsToLaunch(command = ""): boolean {
  return pattern.test(command.replace(QUOTED, ""));
}

async function refresh($: Engine): Promise<void> {
  if (watched && watched.stamp === (await stampOf($, watched.files))) return;
  const reply = JSON.parse((await runCore($, { step: "watch" })).stdout);
  if (typeof reply.pattern !== "string") return;
  pattern = new RegExp(reply.pattern, "i");
  watched = { files: reply.files, stamp: await stampOf($, reply.files) };
}

/** Changes when one of the files does, or the folder that decides which of them apply. */
async function stampOf($: Engine, files: string[]): Promise<string> {
  const stats = await Promise.all(files.map((file) => $.fs.stat(file).catch(() => undefined)));
  return JSON.stringify([await $.session.cwd(), stats]);
}
