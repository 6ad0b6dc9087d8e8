// Codex skips a hook that is not trusted, and says nothing. These changes touch gate's own keys only.
import type { Change, Target } from "@gate/core";
import { withAppServer } from "./app-server.js";
import { offline, probe } from "./probe.js";
import { MARKETPLACE, PLUGIN, type Settings, tableAt, trustRecords } from "./profile.js";

export function trust(target: Target, source: string | undefined): Change {
  const apply = async () => {
    const { hooks } = await probe(target, { inProject: false });
    if (hooks.length === 0)
      throw new Error(
        `Codex ${target.version} loads no hooks from gate's plugin. Gate needs 0.172.0 or later`,
      );
    const records = hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash, enabled: true }]);
    await writeSettings(target, { "hooks.state": Object.fromEntries(records) });
  };
  // A git address can hold a token.
  const origin = source ? `, as installed from ${source.replace(/\/\/[^/]*@/, "//")},` : "";
  return {
    summary: `trust the hooks of ${PLUGIN}${origin} and no others; they run outside Codex's sandbox`,
    apply,
  };
}

export function enable(target: Target): Change {
  return {
    summary: `enable ${PLUGIN}`,
    apply: () => writeSettings(target, { [`plugins."${PLUGIN}".enabled`]: true }),
  };
}

export function pin(target: Target, tag: string): Change {
  return {
    summary: `pin the marketplace ${MARKETPLACE} to ${tag}, since this Codex skips a hook that it has updated`,
    apply: () => writeSettings(target, { [`marketplaces.${MARKETPLACE}.ref`]: tag }),
  };
}

export function forgetTrust(target: Target, config: Settings): Change {
  const ours = Object.keys(trustRecords(config));
  const size = (...path: string[]) => Object.keys(tableAt(config, ...path)).length;
  // Codex would leave the header of a table that is empty again.
  const emptied = size("hooks") === 1 ? "hooks" : "hooks.state";
  const keys = size("hooks", "state") === ours.length ? [emptied] : ours.map((key) => `hooks.state."${key}"`);
  return {
    summary: "take back the trust in gate's hooks",
    apply: () => writeSettings(target, Object.fromEntries(keys.map((key) => [key, null]))),
  };
}

/** Null removes a key. */
async function writeSettings({ executable, env, home }: Target, values: Settings): Promise<void> {
  const edits = Object.entries(values).map(([keyPath, value]) => ({
    keyPath,
    value,
    mergeStrategy: "upsert",
  }));
  // With plugins on, Codex would also update the user's other marketplaces.
  const launch = { env: offline({ ...env, CODEX_HOME: home }), cwd: home, flags: ["--disable", "plugins"] };
  await withAppServer(executable, launch, (call) => call("config/batchWrite", { edits }));
}
