import type { Env } from "@gate/core";
import { x } from "tinyexec";

/** How a program ended, and what it printed. */
export interface Finished {
  /** Undefined if the program was killed, or ran out of time. */
  status: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs a program with no shell, no input and exactly the environment given. */
export async function runProgram(
  executable: string,
  args: readonly string[],
  { env, cwd, timeout = 120_000 }: { env: Env; cwd: string; timeout?: number },
): Promise<Finished> {
  const { exitCode, stdout, stderr } = await x(executable, [...args], {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout, killSignal: "SIGKILL" },
  });
  return { status: exitCode, stdout, stderr };
}

/** One argument as a person would type it in a shell. On Windows that is PowerShell, and cmd where both agree. */
export function quoteArgument(text: string, platform: NodeJS.Platform = process.platform): string {
  if (platform !== "win32") {
    // zsh, the shell of macOS, expands a leading `=`.
    return /^(?!=)[\w@+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  }
  if (/^[\w:./\\-]+$/.test(text)) return text;
  // PowerShell expands these between double quotes, and takes curly quotes for straight ones.
  if (/[$`"“”„]/.test(text)) return `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
  // A backslash before the closing quote would escape it.
  return `"${text.replace(/\\+$/, "$&$&")}"`;
}
