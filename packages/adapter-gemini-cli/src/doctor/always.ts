import { type Change, createGate } from "@gate/core";
import { openLedger } from "@gate/node";
import { backupPath, editFile, readConfig } from "@gate/node/setup";
import { savedRulesPath } from "../home.js";
import { isAlways, parseRules } from "../rules.js";

type Home = { home: string };

export const always = {
  stands: ({ home }: Home) => parseRules(readConfig(savedRulesPath(home)) ?? "").rules.some(isAlways),

  // A running Gemini CLI would not see a new rule, and would keep it after a revoke. The hook reads the ledger.
  grant: ({ home }: Home): Change[] => [
    {
      summary: `store "always" for ${home}`,
      apply: async () => createGate({ store: openLedger(home) }).grant("always"),
    },
  ],

  revoke({ home }: Home): Change[] {
    if (!always.stands({ home })) return [];
    const path = savedRulesPath(home);
    const after = (readConfig(path) ?? "")
      .split(/^(?=\ufeff?[ \t]*\[\[)/m)
      .map((table) => (parseRules(table).rules.some(isAlways) ? commentsOf(table) : table))
      .join("");
    if (parseRules(after).rules.some(isAlways))
      throw new Error(`remove the invoke_agent rule from ${path} by hand`);
    return editFile('remove "always"', path, after, {
      backup: backupPath(home, "auto-saved.before-revoke.toml"),
    });
  },
};

function commentsOf(text: string): string {
  return text.match(/^[ \t]*#.*\r?\n?/gm)?.join("") ?? "";
}
