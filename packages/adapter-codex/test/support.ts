import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FINISHED } from "@gate/harness";
import { createBench } from "@gate/harness/testing";
import { parse, stringify } from "smol-toml";
import { expect } from "vitest";
import { diagnose, pinned } from "../../../test/support.js";
import { cachedCopies } from "../dist/doctor/profile.js";
import { trust } from "../dist/doctor/trust.js";
import { runtime } from "../dist/doctor.js";

export const CODEX = pinned("codex-0.177.4", "node_modules/.bin/codex");
export const OLD_CODEX = pinned("codex-0.172.0", "node_modules/.bin/codex");
export const VERSIONS = [
  ["0.177.4", CODEX],
  ["0.172.0", OLD_CODEX],
];
export const OLDER_MODEL = ["--model", "an-unknown-model"];
export const INSTALL = "gate-doctor install codex";
export const YOLO = "--dangerously-bypass-approvals-and-sandbox";

export async function gatedCodex(executable = CODEX) {
  const bench = await createBench(runtime, executable);
  await bench.install();
  return bench;
}

/** One reply of the model, with one call. */
export const call = (name, input) => [{ name, input }];

/** The id of the first child that the older tools started in a conversation. */
export const olderChild = (request) => JSON.stringify(request.messages).match(/agent_id\\":\\"([\w-]+)/)[1];

export const configText = (bench) => readFileSync(join(bench.home, "config.toml"), "utf8");

export function configure(bench, change) {
  const config = parse(configText(bench));
  change(config);
  bench.write("config.toml", stringify(config));
}

export function exec(bench, prompt, flags = [], env = {}) {
  return bench.run(["exec", "--skip-git-repo-check", ...flags, prompt], env);
}

export const quickly = (bench) => diagnose(bench, ["-r", "codex", "--quick"]);

/** Asks for one more child, and returns how many have started in all. */
export async function childrenAfterRun(bench) {
  await bench.headless(bench.delegating(1));
  return bench.model.started().length;
}

/** Replaces files of the installed plugin, and trusts the result, so that Codex still runs it. */
export async function tamper(bench, files) {
  const [plugin] = cachedCopies(bench.home);
  for (const [name, text] of Object.entries(files)) bench.write(join(plugin, name), text);
  await trust(bench).apply();
}

/** A person at Codex's terminal. */
export async function chat(bench, flags = []) {
  // On a busy machine Codex would take the typed line and its Enter for one paste.
  const typing = ["--config", "tui.disable_paste_burst=true"];
  const terminal = bench.terminal([...bench.rehearsal.interactive, ...typing, ...flags]);
  await terminal.waitFor(/ default · /);
  const finished = (prompt) =>
    terminal.waitFor((screen) => {
      const since = screen.slice(screen.lastIndexOf(`› ${prompt}`));
      return since.includes(FINISHED) && !since.includes("esc to interrupt");
    });
  const question = async () => {
    const screen = await terminal.waitFor(/Server: delegation-gate[\s\S]*esc to cancel/);
    return screen.slice(screen.indexOf("Server: delegation-gate")).replace(/\s+/g, " ");
  };
  return {
    terminal,
    question,
    finished,
    /** Sends a prompt that must run to its end without a question. */
    async unasked(prompt) {
      await terminal.type(prompt);
      await finished(prompt);
    },
    /** Sends a prompt that must raise the question, presses a key, and returns the question's text. */
    async asked(prompt, key) {
      await terminal.type(prompt);
      const text = await question();
      terminal.press(key);
      await finished(prompt);
      return text;
    },
  };
}

export function expectDecisions(bench, ...expected) {
  expect(bench.decisions().map(({ decision, reason }) => `${decision} ${reason}`)).toEqual(expected);
}
