import { failure } from "@gate/core";
import { inRange } from "@gate/detect";
import { MOD_SEES_EVERY_ROUTE } from "../facts.js";
import type { Message } from "../host/serve-mod.js";
import type { Ports } from "./desk.js";
import type { Engine } from "./engine.js";

/** What every request says of its call. */
export async function callOf($: Engine, id: string) {
  const [session, surfaces] = await Promise.all([$.session.id(), $.session.surfaces()]);
  // A workflow's children share one id, and the model's endpoint may repeat any.
  return { session, id: `${id} ${Math.random().toString(36).slice(2)}`, attended: surfaces.length > 0 };
}

const DETACHED = 'event=$(cat); { printf %s "$event" | sh "$0" "$1"; } >/dev/null 2>&1 &';

export async function runCore($: Engine, message: Message, { detached = false } = {}) {
  const [project, cwd] = await Promise.all([$.session.root(), $.session.cwd()]);
  return $.process.run(
    ["sh", ...(detached ? ["-c", DETACHED] : []), `${$.plugin.root}/hooks/run-hook.sh`, "core"],
    {
      stdin: JSON.stringify({ ...message, project, cwd }),
    },
  );
}

export function portsOf($: Engine, signal: AbortSignal): Ports {
  return {
    async core(message) {
      try {
        const { exitCode, stdout, stderr } = await runCore($, message);
        if (exitCode === 2 && stderr) return { kind: "block", reason: "failure", message: stderr.trim() };
        const verdict = JSON.parse(stdout);
        if (exitCode === 0 && ["pass", "allow", "ask", "block"].includes(verdict.kind)) return verdict;
        throw new Error("its core gave no verdict");
      } catch (error) {
        return failure(error);
      }
    },
    ask: (question, options) => $.ui.ask(question, { header: "Delegation", options }),
    nap: (seconds) => $.process.run(["sleep", String(seconds)]),
    aborted: () => signal.aborted,
  };
}

export async function seesEveryRoute($: Engine): Promise<boolean> {
  return inRange((await $.session.version()).version, MOD_SEES_EVERY_ROUTE) === "yes";
}
