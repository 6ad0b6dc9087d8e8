import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Change, DecisionEvent, Env, LogEvent, Rehearsal, Runtime, Target } from "@gate/core";
import { openLedger } from "@gate/node";
import { type Finished, runProgram } from "@gate/node/setup";
import { onTestFinished } from "vitest";
import { runHeadless } from "../headless.js";
import { type ScriptedModel, startModel } from "../model.js";
import { blankTarget, createStage } from "../stage.js";
import { openTerminal, type Terminal } from "./terminal.js";

/** A fresh profile of a real runtime, wired to a scripted model. It is removed when the test ends. */
export interface Bench extends Target {
  model: ScriptedModel;
  rehearsal: Rehearsal;
  install(): Promise<void>;
  apply(changes: Change[]): Promise<void>;
  /** Writes a file, relative to the profile's home. */
  write(path: string, text: string | Buffer): void;
  /** A prompt on which the model makes one reply for each size, starting that many new children. */
  delegating(...sizes: number[]): string;
  run(args: string[], env?: Env): Promise<Finished>;
  headless(prompt: string, env?: Env): Promise<Finished>;
  terminal(args?: string[], env?: Env): Terminal;
  events(): LogEvent[];
  decisions(): DecisionEvent[];
}

const versions = new Map<string, Promise<string | undefined>>();

/** Makes a bench without the gate, which `install` adds. Call it inside a test. */
export async function createBench(runtime: Runtime, executable: string): Promise<Bench> {
  const model = await startModel();
  const stage = createStage({ env: process.env, cwd: process.cwd(), userHome: homedir() }, model.url);
  onTestFinished(async () => {
    await model.stop();
    stage.dispose();
  });
  if (!versions.has(executable)) versions.set(executable, runtime.version(executable, stage));
  const blank = blankTarget(stage, { executable, version: await versions.get(executable) });
  const rehearsal = await runtime.rehearse(blank, stage, "control");
  const target = { ...blank, home: rehearsal.home, env: { ...stage.env, ...rehearsal.env } };
  const launch = (env?: Env) => ({ cwd: stage.cwd, env: { ...target.env, ...env } });
  let prompts = 0;
  let goals = 0;

  const bench: Bench = {
    ...target,
    model,
    rehearsal,
    install: async () => bench.apply(await runtime.install(target)),
    async apply(changes) {
      for (const change of changes) await change.apply();
    },
    write(path, text) {
      mkdirSync(dirname(resolve(target.home, path)), { recursive: true });
      writeFileSync(resolve(target.home, path), text);
    },
    delegating(...sizes) {
      const batch = (length: number) => Array.from({ length }, () => model.child(`Audit module ${++goals}`));
      return model.parent(
        `Carry out plan ${++prompts}.`,
        ...sizes.map((size) => rehearsal.delegate(batch(size))),
      );
    },
    run: (args, env) => runProgram(executable, args, launch(env)),
    headless: (prompt, env) => runHeadless(rehearsal, prompt, { executable, ...launch(env) }),
    terminal: (args = rehearsal.interactive, env = {}) => openTerminal([executable, ...args], launch(env)),
    events: () => [...openLedger(target.home).history()],
    decisions: () => bench.events().filter((event) => event.type === "decision"),
  };
  return bench;
}
