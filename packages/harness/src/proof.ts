import { type Check, type LogEvent, type Runtime, shorten, type Target } from "@gate/core";
import { openLedger } from "@gate/node";
import { fail, opens, pass } from "@gate/node/setup";
import { runHeadless } from "./headless.js";
import { startModel } from "./model.js";
import { withStage } from "./stage.js";

interface Run {
  childArrived: boolean;
  modelReached: boolean;
  events: LogEvent[];
  /** The last thing that the model or the user was told. */
  lastWords: string;
}

/** A proof's verdict, and the check that reports it. */
export interface Proof {
  result: "gated" | "off" | "open" | "unverified";
  check: Check;
}

const ID = "proof";

/**
 * Runs the user's runtime twice against the scripted model, in throwaway copies of the profile. Without the
 * gate a child must arrive. With it none may, and the gate must have logged a decision of its own.
 */
export async function prove(runtime: Runtime, target: Target, { expectOff = false } = {}): Promise<Proof> {
  const [control, gated] = await Promise.all([
    run(runtime, target, "control"),
    run(runtime, target, "gated"),
  ]);
  const reinstall = `gate-doctor install ${runtime.id}, with the same options`;
  const unverified = (check: Check): Proof => ({ result: "unverified", check });

  if (gated.childArrived)
    return { result: "open", check: opens(ID, "a subagent started without consent", reinstall) };
  if (!control.childArrived) {
    if (expectOff && control.modelReached)
      return { result: "off", check: pass(ID, "no subagent starts, even without gate") };
    const message = `the proof could not run, since no subagent started even without gate: ${control.lastWords}`;
    return unverified({
      id: ID,
      status: "unverified",
      message,
      fix: `check that ${runtime.command} starts, and can delegate`,
    });
  }
  const decided = gated.events.some(({ type }) => type === "decision");
  if (!decided || gated.events.some(({ type }) => type === "failure")) {
    return unverified(
      fail(ID, `no subagent started, but not by gate's decision: ${gated.lastWords}`, reinstall),
    );
  }
  return { result: "gated", check: pass(ID, "a subagent started without gate, and none with it") };
}

async function run(runtime: Runtime, target: Target, copy: "control" | "gated"): Promise<Run> {
  const model = await startModel();
  try {
    return await withStage(
      target,
      async (stage) => {
        const rehearsal = await runtime.rehearse(target, stage, copy);
        const { home, env, delegate } = rehearsal;
        const prompt = model.parent(
          "Run the rehearsal.",
          delegate([model.child("Count the files in this folder")]),
        );
        const { stdout, stderr } = await runHeadless(rehearsal, prompt, {
          executable: target.executable,
          cwd: stage.cwd,
          env: { ...stage.env, ...env },
        });
        const events = [...openLedger(home).history()];
        const said = model.results().at(-1) ?? (stderr.trim() || stdout.trim()).split("\n").at(-1);
        return {
          childArrived: model.started().length > 0,
          modelReached: model.results().length > 0,
          events,
          lastWords: shorten(said || "it printed nothing", 200),
        };
      },
      model.url,
    );
  } finally {
    await model.stop();
  }
}
