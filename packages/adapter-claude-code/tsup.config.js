import { cpSync, rmSync } from "node:fs";
import { build } from "tsup";
import {
  addHookWrapper,
  buildPrograms,
  hashOf,
  library,
  selfContained,
  writeJson,
} from "../../scripts/bundles.js";
import manifest from "./package.json" with { type: "json" };

const PLUGIN = "dist/assets/claude-code";
const description = "No subagent starts without a person's yes";

const command = (role) => `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh" ${role} "$PPID"`;
const matcher = "Agent|Task|Workflow|Skill|SendMessage";
const decide = {
  type: "command",
  command: `${command("decide")} || exit 2`,
  timeout: 60,
  onFailure: "block",
};
// These events only report, so a failure in one has nothing to refuse.
const observe = { type: "command", command: `${command("observe")} >/dev/null 2>&1 || true`, timeout: 60 };
// Detached, because Claude Code waits for an ordinary hook and ends an `async` one when it exits.
const record = {
  type: "command",
  command: `event=$(cat); { printf %s "$event" | ${command("observe")}; } >/dev/null 2>&1 &`,
};

// Only events that 2.1.84 knows: a single unknown name makes it drop the whole file.
const hooks = {
  PreToolUse: [{ matcher, hooks: [decide] }],
  PostToolUse: [{ matcher, hooks: [observe] }],
  PostToolUseFailure: [{ matcher, hooks: [observe] }],
  SubagentStart: [{ hooks: [observe] }],
  SubagentStop: [{ matcher: ".+", hooks: [record] }],
};

const write = (path, value) => writeJson(`${PLUGIN}/${path}`, value);

// The folder is both a plugin and a marketplace that holds it.
async function buildPlugin() {
  const outDir = `${PLUGIN}/hooks`;
  rmSync(PLUGIN, { recursive: true, force: true });
  await buildPrograms(["src/entries/hook.ts", "src/entries/core.ts"], outDir);
  addHookWrapper(outDir);
  cpSync("plugin", outDir, { recursive: true });
  // Not minified, because Claude Code reads a mod's source for the `$` calls that it makes.
  const entry = ["src/entries/mod.ts"];
  await build({ entry, outDir, ...selfContained, format: "esm", minify: false });
  write("hooks/hooks.json", { modules: ["./mod.js"], hooks });

  const [name, author] = ["delegation-gate", { name: "Gate" }];
  // `claude plugin update` acts only on a new version, so the version names the content too.
  const version = `${manifest.version}+${hashOf(outDir)}`;
  write(".claude-plugin/plugin.json", { name, version, description, author, license: manifest.license });
  write(".claude-plugin/marketplace.json", {
    name: "gate-doctor",
    owner: author,
    metadata: { description },
    plugins: [{ name, source: "./", description }],
  });
}

export default { ...library, onSuccess: buildPlugin };
