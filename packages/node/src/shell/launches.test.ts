import { launchPattern } from "@gate/core";
import { expect, test } from "vitest";
import { findLaunches } from "./launches.js";

const EXTRA = ["ask-bot.sh", "bridge.cmd"];

test.each([
  ['cd app && FOO=1 claude -p "fix it"', 1],
  ["cat notes | /usr/local/bin/claude --model opus --print > out &", 1],
  ["codex -c a=1 --full-auto exec 'x'; gemini --prompt=x || copilot -p x", 3],
  ["(opencode run x) && { hermes -p work -z x; hermes chat -q x; }", 3],
  ["python3 tools/cascade_send.py hello", 1],
  ['echo "$(claude -p x)" `codex exec y`', 2],
  ["answer=$(claude -p x)", 1],
  ["cat <<END\n$(claude -p x)\nEND", 1],
  ["if true; then timeout 60 env A=1 nohup claude -p x; fi", 1],
  ["bash -lc 'eval \"claude -p x\"'", 1],
  ["npx -y @anthropic-ai/claude-code@latest -p x", 1],
  ["./bin/Ask-Bot.sh", 1],
  ["./Bridge.CMD hello", 1],
  ["'C:\\Program Files\\npm\\claude.ps1' -p x", 1],
  ["cmd.exe //c 'C:\\npm\\codex.cmd exec x'; pwsh -NoProfile -Command claude -p x", 2],
  ["caffeinate -i arch -arm64 claude -p x", 1],
  [`${"env ".repeat(12)}claude -p x`, 1],
  [`${"$(".repeat(50)}claude -p x${")".repeat(50)}`, 1],
  ["env CODEX_HOME=/tmp/codex codex exec x; env SHELL=/bin/zsh claude -p x", 2],
  ["sudo -u hermes hermes chat -q x; sudo -E -- claude -cp x", 2],
  ["npx -p @openai/codex codex exec x; pnpm --filter app exec claude -p x", 2],
  ["uv tool run hermes -z x; uv run --with rich python -u cascade_send.py", 2],
  ["timeout -s KILL 5m nice -n 10 claude -p x", 1],
  ["bash <<'E'\nclaude -p x\nE", 1],
  ["sudo bash -s <<< 'codex exec x'; bash -c -- 'claude -p x'", 2],
  ["find . -exec sh -c true {} \\; -exec claude -p {} +", "unknown"],
  ["for f in *.ts; do claude -p $f; done", "unknown"],
  ["while read f; do sh -c 'codex exec x'; done < list", "unknown"],
  ["ls | xargs -P 8 -I{} claude -p {}", "unknown"],
  ["parallel 'claude -p {}' ::: a b", "unknown"],
  ["find . -name '*.py' -exec claude -p {} ;", "unknown"],
  ["again() { claude -p x; }; again; again", "unknown"],
])("%j starts %s", (script, count) => {
  expect(script).toMatch(launchPattern(EXTRA));
  expect(findLaunches(script, EXTRA)).toMatchObject({ count, tampers: false });
});

test.each([
  "claude --version",
  "codex login",
  "codex exec --help",
  "codex exec -h",
  "pnpm --filter opencode run build; pnpm --filter codex exec vitest",
  "npm --prefix packages/opencode run build; npm -w opencode run build",
  "uv run ruff check cascade_send.py; python -m pytest cascade_send.py",
  "sudo chmod +x cascade_send.py; sudo -u claude mkdir -p x",
  "bash notes.sh <<< 'claude -p x'",
  "codex mcp add exec",
  'echo "claude -p x"',
  "echo claude -p x",
  'git commit -m "codex exec"',
  "# claude -p x",
  "cat <<'END'\nclaude -p x\nEND",
  "hermes -p work plugins list",
  "command -v ask-bot.sh",
  "npm install -g @openai/codex",
  "find . -name cascade_send.py",
  "cat cascade_send.py; constructor; toString",
  "gate-doctor log; gate-doctor revoke",
])("%j starts nothing", (script) => {
  expect(findLaunches(script, EXTRA)).toEqual({ count: 0, children: [], tampers: false });
});

test.each([
  "gate-doctor allow 5",
  "sudo -u hermes gate-doctor allow always",
  "npx gate-doctor -p work uninstall --yes",
  "node bin/gate-doctor.js install --allowance=99 -y",
])("%j tampers with the gate", (script) => {
  expect(script).toMatch(launchPattern([]));
  expect(findLaunches(script, []).tampers).toBe(true);
});

test("a launch names its agent and model", () => {
  expect(findLaunches("claude --model=opus -p 'fix it'", []).children).toEqual([
    { goal: "claude --model=opus -p fix it", external: "claude", model: "opus" },
  ]);
});

test.each(["ls -la", "cat ~/.claude/settings.json", "cd hermes-agent", "vi CLAUDE.md", "ls codex/"])(
  "%j is not even parsed",
  (script) => {
    expect(script).not.toMatch(launchPattern(EXTRA));
  },
);

test.each([
  ["( ", " )", "nested too deeply"],
  ["{ ", "; }", "nested too deeply"],
  ["if a; then ", "; fi", "nested too deeply"],
  ['echo "$(', ')"', "nested too deeply"],
  ["eval ", "", "wrapped more than"],
  ["env ", "", "wrapped more than"],
  ["xargs -a codex -a ", "", "wrapped more than"],
  [" ".repeat(1000), "", "limit of 256 KB"],
])("a launch that lies too deep to be seen is never taken for none: %#", (open, close, cause) => {
  expect(() => findLaunches(`${open.repeat(300)}claude -p x${close.repeat(300)}`, [])).toThrow(cause);
});
