// node plugin-host.js NAME HOME CWD
// Loads a built plugin as its host would, and hands it the session and the arguments on standard input.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [name, home, cwd] = process.argv.slice(2);
const [runtime] = name.split("/");
const built = join(import.meta.dirname, `../../packages/adapter-${runtime}/dist/assets/${runtime}`);
const input = readFileSync(0, "utf8");

/** A host passes on whatever the model wrote, so what is no event becomes the arguments. */
function readEvent() {
  try {
    const event = JSON.parse(input);
    return event?.session ? event : { session: "s", args: event };
  } catch {
    return { session: "s", args: input || undefined };
  }
}

/** OpenCode's plugin finds its profile from where it lies. */
async function installed(source, file) {
  const plugins = join(home, "plugins");
  if (!existsSync(plugins)) {
    cpSync(join(built, source), join(plugins, file));
    writeFileSync(join(plugins, "package.json"), '{ "type": "module" }');
  }
  return (await import(pathToFileURL(join(plugins, file)))).default;
}

const hosts = {
  async "claude-code/mod"() {
    const { session, args } = readEvent();
    const source = readFileSync(join(built, "hooks/mod.js")).toString("base64");
    const { register } = await import(`data:text/javascript;base64,${source}`);
    const handlers = {};
    register((event, handler) => {
      handlers[event] = handler;
      return { catch() {} };
    });
    const run = async ([command, ...rest], { stdin }) => {
      const { status, error, ...output } = spawnSync(command, rest, { input: stdin, encoding: "utf8" });
      if (error) throw error;
      return { ...output, exitCode: status };
    };
    const $ = {
      session: { id: () => session, surfaces: () => [], root: () => cwd, cwd: () => cwd },
      plugin: { root: built },
      process: { run },
    };
    const event = { tool_use_id: "call", prompt: args?.prompt };
    return { refusal: (await handlers["agent.spawn"]($, event, async () => ({}))).deny };
  },

  async "openclaw/index"() {
    const { session, args } = readEvent();
    const hooks = {};
    createRequire(import.meta.url)(join(built, "index.cjs")).default.register({
      runtime: {
        version: "2026.9.6",
        state: { resolveStateDir: () => home },
        agent: { resolveAgentWorkspaceDir: () => cwd, session: { getSessionEntry: () => ({}) } },
      },
      on: (event, handler) => Object.assign(hooks, { [event]: handler }),
      registerCommand() {},
    });
    const context = { agentId: "main", sessionKey: session, sessionId: session };
    const directive = await hooks.before_tool_call({ toolName: "sessions_spawn", params: args }, context);
    return { refusal: directive?.block && directive.blockReason };
  },

  async "opencode/server"() {
    const { session: sessionID, args } = readEvent();
    const client = { session: { get: async ({ path }) => ({ data: { id: path.id } }) } };
    const hooks = await (await installed("server.js", "delegation-gate.js")).server({
      directory: cwd,
      client,
    });
    if (args?.tasks?.length === 10_000) {
      // A batch reaches OpenCode 1 as the subtasks of one message.
      const parts = args.tasks.map(({ goal }, id) => ({ type: "subtask", id: `${id}`, prompt: goal }));
      await hooks["chat.message"]({ sessionID }, { parts });
      return { refusal: parts.every(({ type }) => type === "text") && parts[0].text.split("\n").at(-1) };
    }
    return hooks["tool.execute.before"]({ tool: "task", sessionID, callID: "call" }, { args }).then(
      () => ({}),
      (error) => ({ refusal: error.message }),
    );
  },

  // Its input is a file in its mailbox.
  async "opencode/tui"() {
    const plugin = await installed("tui.js", "delegation-gate/tui.js");
    return new Promise((resolve) => {
      const select = async ({ title }) => resolve({ shown: title });
      plugin.setup({ ui: { router: { current: () => ({}) }, dialog: { select, set() {} } } });
      const terminals = join(home, "gate/terminals");
      const mailbox = join(terminals, readdirSync(terminals)[0]);
      const next = { preview: "the next question", afresh: false, expires: Date.now() + 60_000 };
      writeFileSync(join(mailbox, "1.question"), input);
      writeFileSync(join(mailbox, "2.question"), JSON.stringify(next));
      setTimeout(resolve, 30_000, {});
    });
  },
};

const reply = JSON.stringify(await hosts[name]());
process.stdout.write(reply, () => process.exit());
