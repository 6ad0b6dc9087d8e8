import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Machine, Stage, Target } from "@gate/core";

/** A stage that its maker must remove. */
export interface DisposableStage extends Stage {
  dispose(): void;
}

// What a program needs in order to start at all. Nothing else, and so no credential, is inherited.
const INHERITED = ["PATH", "Path", "PATHEXT", "SystemRoot", "ComSpec", "LANG", "LC_ALL", "TERM", "COLORTERM"];
// Launchers find their interpreters below the real home.
const TOOL_HOMES = {
  PYTHONUSERBASE: ".local",
  PYENV_ROOT: ".pyenv",
  ASDF_DATA_DIR: ".asdf",
  VOLTA_HOME: ".volta",
  MISE_DATA_DIR: ".local/share/mise",
};
// Nothing listens here, so whatever a runtime would send past loopback fails at once.
const NOWHERE = "http://127.0.0.1:9";

const live = new Set<() => void>();

/** A throwaway home, project and temporary folder, with a scrubbed environment. */
export function createStage({ env, userHome: realHome }: Machine, modelUrl = NOWHERE): DisposableStage {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gate-")));
  const make = (name: string) => {
    mkdirSync(join(folder, name));
    return join(folder, name);
  };
  const [userHome, cwd, temporary] = [make("home"), make("project"), make("tmp")];
  const proxies = { HTTP_PROXY: NOWHERE, HTTPS_PROXY: NOWHERE, NO_PROXY: "127.0.0.1,localhost" };

  const dispose = () => {
    live.delete(dispose);
    if (live.size === 0) process.off("exit", disposeAll);
    remove(folder);
  };
  if (live.size === 0) process.on("exit", disposeAll);
  live.add(dispose);

  return {
    userHome,
    cwd,
    modelUrl,
    dispose,
    env: {
      ...Object.fromEntries(INHERITED.map((name) => [name, env[name]])),
      ...Object.fromEntries(
        Object.entries(TOOL_HOMES).map(([name, path]) => [name, env[name] ?? join(realHome, path)]),
      ),
      ...proxies,
      ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value])),
      HOME: userHome,
      USERPROFILE: userHome,
      APPDATA: join(userHome, "AppData", "Roaming"),
      LOCALAPPDATA: join(userHome, "AppData", "Local"),
      TMPDIR: temporary,
      TEMP: temporary,
      TMP: temporary,
      DO_NOT_TRACK: "1",
    },
  };
}

/** Runs a function on a new stage, and then removes the stage. */
export async function withStage<T>(
  machine: Machine,
  use: (stage: Stage) => Promise<T>,
  modelUrl?: string,
): Promise<T> {
  const stage = createStage(machine, modelUrl);
  try {
    return await use(stage);
  } finally {
    stage.dispose();
  }
}

/** A profile that does not exist. Rehearsing it gives a fresh one. */
export function blankTarget(stage: Stage, host: Pick<Target, "executable" | "version">): Target {
  const { env, cwd, userHome } = stage;
  return {
    env,
    cwd,
    userHome,
    name: "default",
    home: join(userHome, "no-profile"),
    executable: host.executable,
    version: host.version,
  };
}

function disposeAll(): void {
  for (const dispose of live) dispose();
}

/** A runtime's last background process may still be writing, and Node's own retries do not look for new files. */
function remove(folder: string, attempts = 20): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  } catch (error) {
    if (attempts === 1) throw error;
    remove(folder, attempts - 1);
  }
}
