import { inRange } from "@gate/detect";
import { MOD_SEES_EVERY_ROUTE } from "../facts.js";
import type { Applicant, Ports } from "./desk.js";
import type { Engine } from "./engine.js";

export async function requestOf(
  $: Engine,
  id: string,
  facts: Pick<Applicant["request"], "route" | "spawn" | "nested" | "permissionMode">,
): Promise<Applicant["request"]> {
  const [session, surfaces] = await Promise.all([$.session.id(), $.session.surfaces()]);
  // A workflow's children share one id, and the model's endpoint may repeat any.
  const unique = `${id} ${Math.random().toString(36).slice(2)}`;
  return { step: "request", session, id: unique, attended: surfaces.length > 0, ...facts };
}

export function portsOf($: Engine, signal: AbortSignal): Ports {
  return {
    async core(message) {
      const [project, cwd] = await Promise.all([$.session.root(), $.session.cwd()]);
      const { exitCode, stdout, stderr } = await $.process.run(
        ["sh", `${$.plugin.root}/hooks/run-hook.sh`, "core"],
        { stdin: JSON.stringify({ ...message, project, cwd }) },
      );
      if (exitCode === 2 && stderr) return { kind: "block", reason: "failure", message: stderr.trim() };
      const verdict = JSON.parse(stdout);
      if (exitCode === 0 && ["pass", "allow", "ask", "block"].includes(verdict.kind)) return verdict;
      throw new Error("its core gave no verdict");
    },
    ask: (question, options) => $.ui.ask(question, { header: "Delegation", options }),
    nap: (seconds) => $.process.run(["sleep", String(seconds)]),
    aborted: () => signal.aborted,
  };
}

export async function seesEveryRoute($: Engine): Promise<boolean> {
  return inRange((await $.session.version()).version, MOD_SEES_EVERY_ROUTE) === "yes";
}
