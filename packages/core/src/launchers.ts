/** The arguments with which a program runs an agent: any of these flags, under this subcommand if one is named. */
export interface Launcher {
  subcommands?: string[];
  flags?: string[];
  /** The npm package, for `npx` and its like. */
  npm?: string;
}

/** The programs that are known to run an agent from the shell. */
export const LAUNCHERS: Readonly<Record<string, readonly Launcher[]>> = {
  claude: [{ flags: ["-p", "--print"], npm: "@anthropic-ai/claude-code" }],
  codex: [{ subcommands: ["exec", "e"], npm: "@openai/codex" }],
  gemini: [{ flags: ["-p", "--prompt"], npm: "@google/gemini-cli" }],
  copilot: [{ flags: ["-p", "--prompt"], npm: "@github/copilot" }],
  opencode: [{ subcommands: ["run"], npm: "opencode-ai" }],
  openclaw: [{ subcommands: ["agent"] }],
  hermes: [{ flags: ["-z", "--oneshot"] }, { subcommands: ["chat"], flags: ["-q", "--query"] }],
  "cascade_send.py": [{}],
};

/**
 * Matches every shell command that might launch an agent or run gate-doctor, so that all others pass without
 * being parsed. The source reads the same in Python, and must be used without regard to letter case.
 */
export function launchPattern(launchers: readonly string[]): RegExp {
  const packages = Object.values(LAUNCHERS).flatMap((rules) => rules.flatMap(({ npm }) => npm ?? []));
  const names = [...Object.keys(LAUNCHERS), ...packages, "gate-doctor", ...launchers];
  const escaped = names.map((name) => name.replace(/[^\w/@-]/g, "\\$&"));
  return new RegExp(`(?<![\\w.-])(?:${escaped.join("|")})(?:\\.(?:exe|cmd|bat|ps1|js))?(?![\\w./-])`, "i");
}
