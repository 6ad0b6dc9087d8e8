// Finds the agents that a shell command would start. This is best effort: a script file can hide anything.
import { type Child, LAUNCHERS, type Launcher, type Request } from "@gate/core";
import { commandsIn, type SimpleCommand } from "./commands.js";

export interface Launches extends Pick<Request, "count" | "children"> {
  /** The command would grant consent, loosen the policy or remove the gate. */
  tampers: boolean;
}

type Found = { repeats: boolean; child?: Child };

const SHELLS = /^(?:sh|bash|zsh|dash|ksh)$/;
const WINDOWS_SHELLS = /^(?:cmd|powershell|pwsh)$/;
const WRAPPERS =
  /^(?:env|exec|command|nohup|nice|setsid|stdbuf|sudo|doas|time|timeout|caffeinate|arch|winpty|wsl|py|npx|bunx|uvx|npm|pnpm|yarn|uv|node|python[\d.]*|sh|bash)$/;
const REPEATERS = /^(?:xargs|parallel|watch|find)$/;
// These take a package's name and run nothing of it.
const MANAGING = /^(?:i|install|add|uninstall|remove|update|view|info|ls|list|pip|tool)$/;
const DEEPEST = 16;
const MOST_PARSED = 256 * 1024;

/** Throws on a command that is too large or too deeply nested to be examined, since it might hide a launch. */
export function findLaunches(script: string, launchers: readonly string[]): Launches {
  const extra = launchers.map(programOf);
  let parsed = 0;

  function inScript(text: string, repeats: boolean, depth: number): Found[] {
    parsed += text.length;
    if (parsed > MOST_PARSED)
      throw new Error("the command names an agent and is longer than the limit of 256 KB");
    return commandsIn(text, repeats).flatMap((command) => inCommand(command, depth));
  }

  function inCommand({ words, repeats }: SimpleCommand, depth: number): Found[] {
    if (depth > DEEPEST) throw new Error(`the command is wrapped more than the limit of ${DEEPEST} times`);
    const [first = "", ...args] = words;
    const program = programOf(first);
    if (args.includes("--help") || args.includes("--version")) return [];
    if (program === "gate-doctor") return tampers(args) ? [{ repeats }] : [];
    if (extra.includes(program) || launchersOf(program).some((launcher) => matches(launcher, args))) {
      return [{ repeats, child: { goal: words.join(" "), external: program, model: modelFlag(args) } }];
    }

    if (program === "eval") return inScript(args.join(" "), repeats, depth + 1);
    const inline = SHELLS.test(program) ? args.findIndex((arg) => /^-[abd-z]*c[a-z]*$/.test(arg)) : -1;
    if (inline >= 0) return inScript(args[inline + 1] ?? "", repeats, depth + 1);
    const rest = WINDOWS_SHELLS.test(program)
      ? args.findIndex((arg) => /^(?:\/\/?c|-c|-command)$/i.test(arg))
      : -1;
    if (rest >= 0)
      return inScript(
        args
          .slice(rest + 1)
          .join(" ")
          .replaceAll("\\", "/"),
        repeats,
        depth + 1,
      );

    const repeater = REPEATERS.test(program);
    if (!repeater && !WRAPPERS.test(program)) return [];
    if (MANAGING.test(args[0] ?? "") || (program === "command" && /^-[vV]/.test(args[0] ?? ""))) return [];
    // Each wrapper has options of its own, so the wrapped command is the first word that names a known program.
    const from = program === "find" ? args.findIndex((arg) => /^-(?:exec|ok)/.test(arg)) : 0;
    const start = args.findIndex((arg, index) => from >= 0 && index >= from && isKnown(programOf(arg)));
    if (start >= 0) return inCommand({ words: args.slice(start), repeats: repeats || repeater }, depth + 1);
    const takesScripts = program === "parallel" || program === "watch";
    return takesScripts ? args.flatMap((arg) => inScript(arg, true, depth + 1)) : [];
  }

  const isKnown = (program: string) =>
    program === "gate-doctor" ||
    extra.includes(program) ||
    launchersOf(program).length > 0 ||
    [SHELLS, WINDOWS_SHELLS, WRAPPERS, REPEATERS].some((names) => names.test(program));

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
  const hasFlag = args.some((arg) => flags?.includes(arg.split("=", 1).join()));
  return (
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
