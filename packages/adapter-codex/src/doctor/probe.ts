import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env, Target } from "@gate/core";
import { withAppServer } from "./app-server.js";
import { copyPlugin, switchesOf, writeConfig } from "./copy.js";
import { configPath, KEYS, PLUGIN, readToml, type Settings } from "./profile.js";

export interface Hook {
  key: string;
  eventName: string;
  pluginId: string | null;
  enabled: boolean;
  currentHash: string;
  trustStatus: string;
}

export interface Findings {
  /** Gate's hooks, as Codex would load them in the folder. */
  hooks: Hook[];
  /** The profile's switches, with those of the folder's project laid over them. */
  settings: Settings;
  /** The project file that a dotted key comes from. */
  projectFileOf(key: string): string | undefined;
}

interface ConfigReply {
  config: Settings;
  origins: Record<string, { name: { dotCodexFolder?: string } } | undefined>;
}

const CARRIED = [
  ["projects"],
  ["project_root_markers"],
  ["approval_policy"],
  ["features", "daemon_auto_start"],
  ["plugins", PLUGIN],
  ["model"],
  ["model_reasoning_effort"],
  ["agents", "default_subagent_model"],
  ...Object.values(KEYS),
];

// What a launcher needs to find its Node, along with the real home.
const LAUNCHER = [
  "PATH",
  "Path",
  "PATHEXT",
  "SystemRoot",
  "ComSpec",
  "ASDF_DATA_DIR",
  "VOLTA_HOME",
  "MISE_DATA_DIR",
];

// Nothing listens here. Codex fetches its plugin catalogue whenever it starts.
const NOWHERE = "http://127.0.0.1:9";

export function offline(env: Env): Env {
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
  return {
    ...env,
    ...Object.fromEntries(proxies.map((name) => [name, NOWHERE])),
    NO_PROXY: "",
    no_proxy: "",
  };
}

export const isTrusted = ({ enabled, trustStatus }: Hook) =>
  enabled && (trustStatus === "trusted" || trustStatus === "managed");

/** Has Codex judge the real profile's plugin files and trust records, in the real folder. */
export async function probe(target: Target, { inProject = true } = {}): Promise<Findings> {
  const config = readToml(configPath(target.home));
  return withScratchHome(target, (home, launch) => {
    writeConfig(home, {
      ...(inProject ? switchesOf(config, CARRIED) : { plugins: { [PLUGIN]: { enabled: true } } }),
      ...copyPlugin(target.home, config, home),
    });
    const cwd = inProject ? target.cwd : launch.cwd;
    return withAppServer(target.executable, launch, async (call) => {
      const { data } = await call<{ data: { hooks: Hook[] }[] }>("hooks/list", { cwds: [cwd] });
      const { config: settings, origins } = await call<ConfigReply>("config/read", { cwd });
      return {
        hooks: data.flatMap(({ hooks }) => hooks).filter(({ pluginId }) => pluginId === PLUGIN),
        settings,
        projectFileOf(key) {
          const folder = origins[key]?.name.dotCodexFolder;
          return folder && configPath(folder);
        },
      };
    });
  });
}

/** Codex writes databases to any home that it starts in. */
export async function withScratchHome<T>(
  { env, userHome }: Target,
  use: (home: string, launch: { env: Env; cwd: string }) => Promise<T>,
): Promise<T> {
  const scratch = mkdtempSync(join(tmpdir(), "gate-"));
  try {
    const home = join(scratch, "codex");
    mkdirSync(home);
    const launcher = Object.fromEntries(LAUNCHER.map((name) => [name, env[name]]));
    return await use(home, { env: offline({ ...launcher, HOME: userHome, CODEX_HOME: home }), cwd: scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
