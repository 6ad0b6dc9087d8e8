// Every built program that a host runs or loads, by `RUNTIME/NAME`. Each has:
//   call     a valid event for a place, with the command and the environment that take it
//   fields   where that event has the model's arguments, the model's text within them, and the session
//   refusal  the refusal in a finished run, if it holds one in the form that the host reads
//   ended    for a program that decides nothing: whether a finished run was in order
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import claudeCode from "../../bench/hooks/claude-code.js";
import codex from "../../bench/hooks/codex.js";
import copilotCli from "../../bench/hooks/copilot-cli.js";
import geminiCli from "../../bench/hooks/gemini-cli.js";
import hermes from "../../bench/hooks/hermes.js";
import { root } from "../support.js";

export const assetsOf = (runtime) => join(root, `packages/adapter-${runtime}/dist/assets/${runtime}`);

/** The same names, for what the build really holds. Other `.cjs` files are loaded by these. */
export function builtPrograms() {
  return readdirSync(join(root, "packages")).flatMap((folder) =>
    readdirSync(join(root, "packages", folder, "dist"), { recursive: true }).flatMap((path) => {
      const [, runtime, name] =
        /^assets\/([^/]+)\/(?:.*\/)?([^/]+?)(?:\.main\.cjs|\.m?js|(?<=index)\.cjs)$/.exec(path) ?? [];
      return name ? `${runtime}/${name}` : [];
    }),
  );
}

const json = ({ stdout }) => (stdout ? JSON.parse(stdout) : {});
const blocked = (verdict) => (verdict.kind === "block" ? verdict.message : undefined);

/** Another program in the folder of a runtime's hook, started through `run-hook.sh`. */
const beside = (hook, name, eventOf) => (place) => {
  const { command, env } = hook(place);
  return {
    command: ["sh", join(dirname(command[1]), "run-hook.sh"), name],
    env,
    input: JSON.stringify(eventOf(place)),
  };
};

const inProcess = (name) => ({
  call: ({ home, cwd, id }) => ({
    command: ["node", join(import.meta.dirname, "plugin-host.js"), name, home, cwd],
    env: { CLAUDE_CONFIG_DIR: home },
    input: JSON.stringify({ session: id, args: { prompt: "Audit auth", task: "Audit auth" } }),
  }),
  fields: ["args", name === "openclaw/index" ? "task" : "prompt", "session"],
  refusal: (run) => json(run).refusal,
  inProcess: true,
});

export const ENTRY_POINTS = {
  "claude-code/hook": {
    call: claudeCode,
    fields: ["tool_input", "prompt", "session_id"],
    refusal(run) {
      const { permissionDecision, permissionDecisionReason } = json(run).hookSpecificOutput ?? {};
      return permissionDecision === "deny" ? permissionDecisionReason : undefined;
    },
  },
  "claude-code/core": {
    call: beside(claudeCode, "core", ({ cwd, id }) => ({
      ...{ step: "request", session: id, id, route: "Agent", nested: false, attended: true },
      ...{ spawn: { prompt: "Audit auth" }, project: cwd, cwd },
    })),
    fields: ["spawn", "prompt", "session"],
    refusal: (run) => blocked(json(run)),
  },
  "claude-code/mod": inProcess("claude-code/mod"),
  "codex/hook": { call: codex, fields: ["tool_input", "message", "session_id"], refusal: () => undefined },
  // Its own wrapper detaches it, and so would hide how it ends.
  "codex/meter": {
    call: beside(codex, "meter", ({ cwd, id }) => ({ session_id: id, agent_id: "child", cwd })),
    fields: ["more", "text", "session_id"],
    ended: ({ status, stdout }) => status === 0 && stdout === "",
  },
  "codex/wait": {
    // A question that has expired.
    call: beside(codex, "wait", ({ home, id }) => ({
      home,
      session: id,
      id: "turn.1",
      afresh: false,
      at: 0,
    })),
    fields: ["more", "text", "session"],
    ended: ({ status, stdout }) => status === 0 && stdout.startsWith("refuse Delegation refused by gate"),
  },
  "codex/server": {
    call: ({ home }) => ({
      command: ["sh", "server.sh"],
      cwd: join(assetsOf("codex"), "plugin"),
      env: { CODEX_HOME: home },
      input: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "ask", arguments: { turn: "t" } },
      }),
      // The MCP library's limit. The hook blocks when its server is silent.
      hangsUpPast: 10 * 2 ** 20,
      followedBy: `\n${JSON.stringify({ jsonrpc: "2.0", id: "next", method: "ping" })}\n`,
    }),
    fields: ["params", "name", "id"],
    ended: ({ status, stdout, hungUp }) => status === 0 && (hungUp || stdout.includes('"id":"next"')),
  },
  "copilot-cli/hook": {
    call: copilotCli,
    fields: ["toolArgs", "prompt", "sessionId"],
    refusal: (run) =>
      json(run).permissionDecision === "deny" ? json(run).permissionDecisionReason : undefined,
  },
  "gemini-cli/hook": {
    call: geminiCli,
    fields: ["tool_input", "prompt", "session_id"],
    refusal: (run) => (json(run).decision === "deny" ? json(run).reason : undefined),
  },
  "gemini-cli/count": {
    call(place) {
      const { input, env } = geminiCli(place);
      const event = { ...JSON.parse(input), hook_event_name: "AfterTool" };
      return {
        command: ["sh", join(assetsOf("gemini-cli"), "run-hook.sh"), "count"],
        env,
        input: JSON.stringify(event),
      };
    },
    fields: ["tool_input", "prompt", "session_id"],
    // Its own wrapper discards the status, since the call is over.
    ended: ({ status, stdout, stderr }) =>
      stdout === "" && (status === 0 || stderr.includes("exit status 1")),
  },
  "hermes/hook": {
    call(place) {
      const { command, ...rest } = hermes(place);
      return { ...rest, command: ["node", command[1]] };
    },
    fields: ["args", "goal", "session"],
    refusal: (run) => (json(run).directive?.action === "block" ? json(run).directive.message : undefined),
  },
  "hermes/services": {
    call(place) {
      const { command, input } = hermes(place);
      const event = { ...JSON.parse(input), event: "command", text: "status", platform: "cli" };
      return { command: ["node", join(dirname(command[1]), "services.cjs")], input: JSON.stringify(event) };
    },
    fields: ["grants", "text", "session"],
    ended: (run) => run.status === 0 && ("text" in json(run) || json(run).fault.startsWith("the event")),
  },
  "openclaw/index": inProcess("openclaw/index"),
  "opencode/server": inProcess("opencode/server"),
  "opencode/tui": { ...inProcess("opencode/tui"), ended: (run) => json(run).shown === "the next question" },
};
