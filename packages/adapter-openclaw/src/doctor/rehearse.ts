import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rehearsal, Stage, Target } from "@gate/core";
import { inRange } from "@gate/detect";
import { copyTree } from "@gate/node/setup";
import { PLUGIN, pluginFolder, TOOL_SEARCH } from "../facts.js";
import { type Config, openConfig } from "./config.js";
import { freePort, startGateway } from "./gateway.js";
import { loadedFolder } from "./release.js";
import { deniesDelegation } from "./tools.js";

const SWITCHES = [
  "OPENCLAW_NO_AUTO_UPDATE",
  "OPENCLAW_NO_RESPAWN",
  "OPENCLAW_DISABLE_BONJOUR",
  "OPENCLAW_DISABLE_BUNDLED_PLUGINS",
  "OPENCLAW_SKIP_CHANNELS",
  "OPENCLAW_SKIP_CANVAS_HOST",
  "OPENCLAW_SKIP_BROWSER_CONTROL_SERVER",
];

// The copy is built from a list of what it needs, never by removing what it must not have.
export async function rehearse(target: Target, stage: Stage, copy: "control" | "gated"): Promise<Rehearsal> {
  const home = join(stage.userHome, ".openclaw");
  const config = openConfig(target);
  const searches = inRange(target.version, TOOL_SEARCH) === "yes";
  const scripted = { id: "scripted", name: "scripted", contextWindow: 200_000 };
  const settings = {
    gateway: { mode: "local", bind: "loopback", auth: { mode: "token" }, controlUi: { enabled: false } },
    update: { checkOnStart: false },
    // The default is below the system's /tmp, whatever the environment says.
    logging: { file: join(home, "openclaw.log") },
    models: {
      mode: "replace",
      providers: {
        gate: {
          baseUrl: `${stage.modelUrl}/v1`,
          apiKey: "made-up",
          api: "openai-completions",
          models: [scripted],
        },
      },
    },
    agents: {
      defaults: {
        model: { primary: "gate/scripted" },
        workspace: stage.cwd,
        skipBootstrap: true,
        heartbeat: { every: "0m" },
      },
    },
    tools: {
      sessions: { visibility: "all" },
      ...(deniesDelegation(config) && { deny: ["sessions_spawn", "sessions_send", "cron"] }),
    },
    plugins: { slots: { memory: "none" }, ...(copy === "gated" && loading(config)) },
  };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "openclaw.json"), `${JSON.stringify(settings, null, 2)}\n`);
  if (copy === "gated") copyTree(loadedFolder(target, config), pluginFolder(home), [".git"]);

  return {
    home,
    env: {
      ...Object.fromEntries(SWITCHES.map((name) => [name, "1"])),
      OPENCLAW_GATEWAY_PORT: String(await freePort()),
      OPENCLAW_GATEWAY_TOKEN: randomUUID(),
    },
    headless: (prompt) => ["agent", "--session-id", randomUUID(), "--message", prompt],
    async serve(launch, run) {
      const gateway = await startGateway(target.executable, launch);
      try {
        const finished = await run();
        await gateway.settled();
        return finished;
      } finally {
        await gateway.stop();
      }
    },
    aside: "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
    interactive: ["tui"],
    delegate: (goals) =>
      goals.map((task) =>
        searches
          ? { name: "tool_call", input: { id: "sessions_spawn", args: { task } } }
          : { name: "sessions_spawn", input: { task } },
      ),
  };
}

/** The settings that decide whether the plugin loads, without the names of any others. */
function loading(config: Config): object {
  const allowed = config.list("plugins", "allow");
  const enabled = config.get("plugins", "entries", PLUGIN, "enabled");
  const shutOut =
    config.list("plugins", "deny").includes(PLUGIN) || (allowed.length > 0 && !allowed.includes(PLUGIN));
  return {
    enabled: config.get("plugins", "enabled"),
    allow: allowed.includes(PLUGIN) ? [PLUGIN] : undefined,
    deny: shutOut ? [PLUGIN] : undefined,
    entries: enabled === undefined ? undefined : { [PLUGIN]: { enabled } },
  };
}
