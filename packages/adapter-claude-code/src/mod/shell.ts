// Agents launched from the shell. A command that launches none never leaves Claude Code's process.
import { launchPattern } from "@gate/core";
import { findLaunches } from "@gate/node";
import type { Decided, Desk } from "./desk.js";
import type { Engine, ToolCheck } from "./engine.js";
import { callOf, portsOf, runCore } from "./ports.js";

const PASS = { kind: "pass" } as const;
const PATIENCE = 3000;

let launchers: string[] = [];
let pattern = launchPattern(launchers);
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
  if (!mayLaunch(command)) return PASS;

  const call = await callOf($, id);
  const request = { step: "shell", ...call, route: tool, nested: agentId !== undefined, command } as const;
  return desk.admit(portsOf($, signal), { request, order: 0, siblingsDue: () => false });
}

export function mayLaunch(command = ""): boolean {
  if (!pattern.test(command)) return false;
  try {
    const { count, tampers } = findLaunches(command, launchers);
    return count !== 0 || tampers;
  } catch {
    // The core refuses it, with the cause.
    return true;
  }
}

async function refresh($: Engine): Promise<void> {
  if (watched && watched.stamp === (await stampOf($, watched.files))) return;
  const reply = JSON.parse((await runCore($, { step: "watch" })).stdout);
  if (!Array.isArray(reply.launchers)) return;
  launchers = reply.launchers;
  pattern = launchPattern(launchers);
  watched = { files: reply.files, stamp: await stampOf($, reply.files) };
}

/** Changes when one of the files does, or the folder that decides which of them apply. */
async function stampOf($: Engine, files: string[]): Promise<string> {
  const stats = await Promise.all(files.map((file) => $.fs.stat(file).catch(() => undefined)));
  return JSON.stringify([await $.session.cwd(), stats]);
}
