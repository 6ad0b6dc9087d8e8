// Programs that run another command, and where in their arguments that command begins.
import type { SimpleCommand } from "./commands.js";

const SHELLS = /^(?:sh|bash|zsh|dash|ksh)$/;
const WINDOWS_SHELLS = /^(?:cmd|powershell|pwsh)$/;
const RUNNERS = /^(?:npm|pnpm|yarn|uv)$/;
const PREFIXES =
  /^(?:env|exec|command|nohup|nice|setsid|stdbuf|sudo|doas|time|timeout|caffeinate|arch|winpty|wsl|py|npx|bunx|uvx|node|python[\d.]*)$/;
const REPEATERS = /^(?:xargs|parallel|watch|find)$/;

// The options whose value is often an agent's name, as that of a package, a folder or a user.
const TAKES_A_NAME =
  /^(?:--(?:filter|prefix|dir|cwd|chdir|workspace|project|directory|package|from|with|user)|-[FC])$/;
const OWN_OPTIONS: Record<string, RegExp | undefined> = { sudo: /^-[ug]$/, doas: /^-u$/, npm: /^-w$/ };

export const isRepeater = (program: string) => REPEATERS.test(program);

export function isWrapper(program: string): boolean {
  return [SHELLS, WINDOWS_SHELLS, RUNNERS, PREFIXES, REPEATERS].some((names) => names.test(program));
}

/** The script that a program is handed as text, if it takes one. */
export function scriptOf(program: string, args: string[], input: SimpleCommand["input"]): string | undefined {
  const after = (option: RegExp) => {
    const index = args.findIndex((arg) => option.test(arg));
    return index < 0 ? undefined : args.slice(index + 1);
  };
  if (program === "eval") return args.join(" ");
  if (SHELLS.test(program)) {
    const inline = after(/^-[abd-z]*c[a-z]*$/)?.find((arg) => !arg.startsWith("-"));
    return inline ?? (args.includes("-s") || args.every((arg) => arg.startsWith("-")) ? input : undefined);
  }
  if (WINDOWS_SHELLS.test(program))
    return after(/^(?:\/\/?c|-c|-command)$/i)
      ?.join(" ")
      .replaceAll("\\", "/");
  return undefined;
}

/**
 * The positions at which a wrapper's command may begin. A word after an unknown option may be that option's
 * value, so the list runs up to the first word that cannot be one.
 */
export function commandStarts(program: string, args: string[]): number[] {
  if (program === "find") return args.flatMap((arg, index) => (/^-(?:exec|ok)/.test(arg) ? index + 1 : []));
  if (program === "command" && /^-[vV]/.test(args[0] ?? "")) return [];
  const starts: number[] = [];
  for (const [index, arg] of args.entries()) {
    const before = args[index - 1] ?? "";
    if (
      /^-|^\w+=|^[\d.]+[smhd]?$/.test(arg) ||
      TAKES_A_NAME.test(before) ||
      OWN_OPTIONS[program]?.test(before)
    )
      continue;
    if (RUNNERS.test(program) && /^(?:run|exec|x|dlx|tool)$/.test(arg)) continue;
    starts.push(index);
    if (!/^-[^=]+$/.test(before) || before === "--" || before === "-m") break;
  }
  return starts;
}
