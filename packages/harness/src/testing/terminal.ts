import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "@gate/core";
import { onTestFinished } from "vitest";

/** A program in a real terminal, which tmux provides. */
export interface Terminal {
  /** What is on the screen now. */
  screen(options?: { colours?: boolean }): string;
  /** Resolves to the screen once it shows this, and fails with the screen if it never does. */
  waitFor(expected: string | RegExp | ((screen: string) => boolean)): Promise<string>;
  /** Types a line and presses Enter. */
  type(line: string): Promise<void>;
  /** Presses keys by their tmux names, such as `Down`, `Escape` or `1`. */
  press(...keys: string[]): void;
  close(): Promise<void>;
}

const PATIENCE = 90_000;

/** Starts a command in a terminal, which closes when the test ends. */
export function openTerminal(
  command: string[],
  { env, cwd, columns = 140 }: { env: Env; cwd: string; columns?: number },
): Terminal {
  // A server of its own, so that it has this environment and closing it ends nothing else.
  const folder = mkdtempSync(join(tmpdir(), "gate-tmux-"));
  const tmux = (...args: string[]) => {
    const options = { cwd, env: { ...env, LANG: "C.UTF-8", LC_ALL: "C.UTF-8" }, encoding: "utf8" } as const;
    const { stdout, error } = spawnSync(
      "tmux",
      ["-u", "-S", join(folder, "socket"), "-f", "/dev/null", ...args],
      options,
    );
    if (error) throw new Error(`these tests need tmux: ${error.message}`);
    return stdout;
  };
  // The notice that a program has ended would scroll its first line off the screen.
  const keepScreen = [
    "set",
    "-g",
    "remain-on-exit",
    "on",
    ";",
    "set",
    "-gq",
    "remain-on-exit-format",
    "",
    ";",
  ];
  tmux(
    "start-server",
    ";",
    ...keepScreen,
    "new-session",
    "-d",
    "-x",
    String(columns),
    "-y",
    "60",
    "env",
    ...command,
  );

  const terminal: Terminal = {
    screen: (options) => tmux("capture-pane", options?.colours ? "-pe" : "-p"),
    async waitFor(expected) {
      for (const giveUp = Date.now() + PATIENCE; Date.now() < giveUp; await sleep(150)) {
        const screen = terminal.screen();
        if (
          typeof expected === "string"
            ? screen.includes(expected)
            : expected instanceof RegExp
              ? expected.test(screen)
              : expected(screen)
        )
          return screen;
      }
      throw new Error(`The screen never showed ${expected}:\n${terminal.screen()}`);
    },
    async type(line) {
      tmux("send-keys", "-l", "--", line);
      // An Enter that follows at once reads as part of a paste.
      await sleep(400);
      terminal.press("Enter");
    },
    press: (...keys) => void tmux("send-keys", ...keys),
    async close() {
      if (!existsSync(folder)) return;
      const [pid, dead] = tmux("display-message", "-p", "#{pane_pid} #{pane_dead}").split(" ").map(Number);
      // The pane's program leads its own process group. Left to a hang-up, it would go on writing to its home.
      if (pid && !dead) process.kill(-pid, "SIGKILL");
      tmux("kill-server");
      rmSync(folder, { recursive: true, force: true });
    },
  };
  onTestFinished(terminal.close);
  return terminal;
}
