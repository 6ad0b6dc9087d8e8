// Finds the agents that a shell command would start. This is best effort: a script file can hide anything.
import { type Child, LAUNCHERS, type Launcher, type Request } from "@gate/core";
import { commandsIn, type SimpleCommand } from "./commands.js";
import { commandStarts, isRepeater, isWrapper, scriptOf } from "./wrappers.js";

export interface Launches extends Pick<Request, "count" | "children"> {
  /** The command would grant consent, loosen the policy or remove the gate. */
  tampers: boolean;
}

type Found = { repeats: boolean; child?: Child };

const DEEPEST = 16;
const MOST_PARSED = 256 * 1024;

/** The agents that a command starts. Throws on one that is too large or too deeply nested to be examined, since it might hide a launch. */
export function findLaunches(script: string, launchers: readonly string[]): Launches {
  const extra = launchers.map(programOf);
  let parsed = 0;

  function inScript(text: string, repeats: boolean, depth: number): Found[] {
    parsed += text.length;
    if (parsed > MOST_PARSED)
      throw new Error("the command names an agent and is longer than the limit of 256 KB");
    return commandsIn(text, repeats).flatMap((command) => inCommand(command, depth));
  }

  function inCommand({ words, repeats, input }: SimpleCommand, depth: number): Found[] {
    if (depth > DEEPEST) throw new Error(`the command is wrapped more than the limit of ${DEEPEST} times`);
    const [first = "", ...args] = words;
    const program = programOf(first);
    if (args.includes("--help") || args.includes("--version")) return [];
    if (program === "gate-doctor") return tampers(args) ? [{ repeats }] : [];
    if (extra.includes(program) || launchersOf(program).some((launcher) => matches(launcher, args))) {
      return [{ repeats, child: { goal: words.join(" "), external: program, model: modelFlag(args) } }];
    }

    const inline = scriptOf(program, args, input);
    if (inline !== undefined) return inScript(inline, repeats, depth + 1);
    if (!isWrapper(program)) return [];

    const many = repeats || isRepeater(program);
    const known = commandStarts(program, args).filter((start) => isKnown(programOf(args[start] ?? "")));
    // Each attempt counts as a level, which bounds the work.
    for (const [attempt, start] of known.entries()) {
      const found = inCommand({ words: args.slice(start), repeats: many, input }, depth + attempt + 1);
      if (found.length > 0 || (program !== "find" && isWrapper(programOf(args[start] ?? "")))) return found;
    }
    const takesScripts = program === "parallel" || program === "watch";
    return takesScripts ? args.flatMap((arg) => inScript(arg, true, depth + 1)) : [];
  }

  const isKnown = (program: string) =>
    program === "gate-doctor" ||
    extra.includes(program) ||
    launchersOf(program).length > 0 ||
    isWrapper(program);

  const found = inScript(script, false, 0);
  const children = found.flatMap(({ child }) => child ?? []);
  return {
    count: found.some(({ child, repeats }) => child && repeats) ? "unknown" : children.length,
    children,
    tampers: children.length < found.length,
  };
}

function programOf(word: string): string {
  const name = word.toLowerCase().replace(/(?<=.)@[^/@]*$/, "");
  const packaged = Object.entries(LAUNCHERS).find(([, rules]) => rules.some(({ npm }) => npm === name));
  return (
    packaged?.[0] ?? name.replace(/^.*[/\\]/s, "").replace(/^(gate-doctor)\.js$|\.(?:exe|cmd|bat|ps1)$/, "$1")
  );
}

function matches({ subcommands, flags }: Launcher, args: string[]): boolean {
  // Short flags may be written together, as in `-cp`.
  const spelt = (arg: string) =>
    /^-[a-z]{2,3}$/.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : arg.split("=", 1);
  const hasFlag = args.flatMap(spelt).some((flag) => flags?.includes(flag));
  return (
    args.at(-1) !== "-h" &&
    (!flags || hasFlag) &&
    (!subcommands || possibleSubcommands(args).some((word) => subcommands.includes(word)))
  );
}

function tampers(args: string[]): boolean {
  const verbs = possibleSubcommands(args);
  return (
    verbs.includes("allow") ||
    verbs.includes("uninstall") ||
    args.some((arg) => arg.startsWith("--allowance"))
  );
}

/** A word after an option may be that option's value, so all words count up to the first that cannot be one. */
function possibleSubcommands(args: string[]): string[] {
  const isOption = (arg = "") => arg.startsWith("-");
  const certain = args.findIndex((arg, index) => !isOption(arg) && !isOption(args[index - 1]));
  return certain < 0 ? args : args.slice(0, certain + 1);
}

function modelFlag(args: string[]): string | undefined {
  const index = args.findIndex((arg) => arg === "-m" || arg === "--model");
  return index < 0
    ? args.find((arg) => arg.startsWith("--model="))?.slice("--model=".length)
    : args[index + 1];
}

function launchersOf(program: string): readonly Launcher[] {
  return (Object.hasOwn(LAUNCHERS, program) && LAUNCHERS[program]) || [];
}
