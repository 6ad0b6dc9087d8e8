import type { Change } from "@gate/core";
import { addToYamlList, backupPath, editFile, removeFromYamlList } from "@gate/node/setup";
import { openConfig } from "./config.js";
import { ALWAYS_ENTRY } from "./facts.js";

const ALLOWLIST = "command_allowlist";

type Home = { home: string };

/** Hermes's own store for "always". The gate reads it on every call, so a change needs no restart. */
export const always = {
  stands: ({ home }: Home) => openConfig(home).list(ALLOWLIST).includes(ALWAYS_ENTRY),

  grant({ home }: Home): Change[] {
    const config = openConfig(home);
    const after = config.edited((text) => addToYamlList(text, [ALLOWLIST], ALWAYS_ENTRY));
    return editFile('store "always"', config.path, after, {
      backup: backupPath(home, "config.before-grant.yaml"),
    });
  },

  revoke({ home }: Home): Change[] {
    const config = openConfig(home);
    // The prefix also finds the dead entries that "always" leaves when it answers a question put afresh.
    const entries = config
      .list(ALLOWLIST)
      .map(String)
      .filter((entry) => entry.startsWith(ALWAYS_ENTRY));
    if (entries.length === 0) return [];
    const after = config.edited((text) =>
      entries.reduce((rest, entry) => removeFromYamlList(rest, [ALLOWLIST], entry), text),
    );
    return editFile('remove "always"', config.path, after, {
      backup: backupPath(home, "config.before-revoke.yaml"),
    });
  },
};
