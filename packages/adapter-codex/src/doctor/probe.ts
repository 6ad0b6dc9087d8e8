import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env, Target } from "@gate/core";
import { withAppServer } from "./app-server.js";
import { copyPlugin, switchesOf, writeConfig } from "./copy.js";
import { configPath, PLUGIN, readToml, type Settings } from "./profile.js";

export interface Hook {
  key: string;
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

/**
 * Has Codex judge the real profile's plugin files and trust records, in the real folder. It does so from a
 * scratch home, because it writes databases to any home that it starts in.
 */
export async function probe(target: Target, { inProject = true } = {}): Promise<Findings> {
  const config = readToml(configPath(target.home));
  const scratch = mkdtempSync(join(tmpdir(), "gate-"));
  try {
    const home = join(scratch, "codex");
    writeConfig(home, {
      ...(inProject ? switchesOf(config, CARRIED) : { plugins: { [PLUGIN]: { enabled: true } } }),
      ...copyPlugin(target.home, config, home),
    });
    const { PATH, ASDF_DATA_DIR, VOLTA_HOME, MISE_DATA_DIR } = target.env;
    // Launchers find their Node below the real home.
    const launcher = { PATH, ASDF_DATA_DIR, VOLTA_HOME, MISE_DATA_DIR, HOME: target.userHome };
    const cwd = inProject ? target.cwd : scratch;
    const env = offline({ ...launcher, CODEX_HOME: home });
    return await withAppServer(target.executable, { env, cwd: scratch }, async (call) => {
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
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
