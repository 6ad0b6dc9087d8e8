import { spawn } from "node:child_process";
import { once } from "node:events";
import { select } from "@clack/prompts";
import { plural, type Stage } from "@gate/core";
import { blankTarget, runHeadless, type ScriptedModel, startModel, withStage } from "@gate/harness";
import { openLedger } from "@gate/node";
import { runEmbeddedAgent } from "../embedded-agent.js";
import { inert, print } from "../output.js";
import { answerTo, hasTerminal, requireYes } from "../questions.js";
import { type Installed, installedRuntimes, machine, type Selection } from "../subjects.js";

const GOALS = ["Audit the login flow", "Audit the billing code", "Audit the search index"];

export async function run(options: Selection): Promise<number> {
  const installed = await choose(installedRuntimes(options));
  const model = await startModel();
  try {
    for (const goal of GOALS) model.child(goal);
    if (installed) {
      await withStage(machine, (stage) => openRuntime(installed, stage, model), model.url);
    } else {
      print("No supported runtime is on PATH, so this is a small embedded agent behind the real gate.", "");
      await runEmbeddedAgent(model, GOALS);
    }
    print(
      "",
      `${plural(model.started().length, "subagent")} reached the scripted model. No tokens were spent, and nothing was changed.`,
    );
    return 0;
  } finally {
    await model.stop();
  }
}

async function choose(installed: Installed[]): Promise<Installed | undefined> {
  if (installed.length < 2 || !hasTerminal()) return installed[0];
  const options = installed.map((value) => ({ value, label: value.runtime.support.name }));
  return answerTo(select({ message: "Which runtime?", options }));
}

async function openRuntime(
  { runtime, executable }: Installed,
  stage: Stage,
  model: ScriptedModel,
): Promise<void> {
  const blank = blankTarget(stage, { executable, version: await runtime.version(executable, stage) });
  const rehearsal = await runtime.rehearse(blank, stage, "control");
  const target = { ...blank, home: rehearsal.home, env: { ...stage.env, ...rehearsal.env } };
  for (const change of await runtime.install(target)) await change.apply();
  if (rehearsal.aside) model.ignore(rehearsal.aside);
  // An empty cue matches whatever the person types.
  model.parent("", rehearsal.delegate(GOALS));

  const { name } = runtime.support;
  if (hasTerminal()) {
    print(
      `Send any message, and the scripted model asks for ${GOALS.length} subagents. Quit ${name} when you are done.`,
    );
    await requireYes(`Open ${name} in a throwaway home?`, true);
    const open = () =>
      once(
        spawn(executable, rehearsal.interactive, { cwd: target.cwd, env: target.env, stdio: "inherit" }),
        "exit",
      );
    await (rehearsal.serve?.(target, open) ?? open());
    return;
  }
  print(`There is no terminal, so ${name} runs with nobody there to ask.`, "");
  const { stderr } = await runHeadless(rehearsal, "Review this project.", target);
  const decisions = [...openLedger(target.home).history()].filter((event) => event.type === "decision");
  if (decisions.length === 0)
    throw new Error(`${name} never reached the gate. ${stderr.trim().split("\n").at(-1)}`);
  print(...[...decisions.map(({ preview }) => preview), "", ...model.results()].map(inert));
}
