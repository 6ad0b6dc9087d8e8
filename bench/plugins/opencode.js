import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const BUILT = new URL("../../packages/adapter-opencode/dist/assets/opencode/server.js", import.meta.url);

/** The installed plugin's OpenCode 1 hook. The host's own session lookup is not part of the time. */
export default async function load({ home, cwd }) {
  const plugins = join(home, "plugins");
  cpSync(BUILT, join(plugins, "delegation-gate.js"));
  writeFileSync(join(plugins, "package.json"), '{ "type": "module" }');
  const { default: plugin } = await import(pathToFileURL(join(plugins, "delegation-gate.js")));

  const model = { providerID: "anthropic", id: "opus" };
  const client = { session: { get: async ({ path }) => ({ data: { id: path.id, model } }) } };
  const hook = (await plugin.server({ directory: cwd, client }))["tool.execute.before"];
  const args = { description: "Audit auth", prompt: "Audit the login flow", subagent_type: "general" };
  return {
    // A refusal is a decision too, and this hook gives it by throwing. A failure is none.
    delegate: (id) =>
      hook({ tool: "task", sessionID: `ses_${id}`, callID: `call_${id}` }, { args }).catch((error) => {
        if (error.message.includes("could not decide")) throw error;
      }),
    other: () =>
      hook({ tool: "read", sessionID: "ses_1", callID: "call_1" }, { args: { filePath: "a.txt" } }),
  };
}
