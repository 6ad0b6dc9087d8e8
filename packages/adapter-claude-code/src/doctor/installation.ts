import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { copyTree, readTree } from "@gate/node/setup";
import { BUILT_PLUGIN } from "../assets.js";
import { MARKETPLACE, PLUGIN, PLUGIN_ID } from "../facts.js";
import { installedPath, installedPlugins, knownMarketplaces, marketplacesPath } from "../plugins.js";

/** The marketplace that gate owns in a profile. Recent releases load the plugin straight from it. */
export const marketplaceFolder = (home: string) => join(home, PLUGIN);
export const cacheFolder = (home: string) => join(home, "plugins", "cache", MARKETPLACE);

/** What Claude Code has on record of gate. */
export function installationIn(home: string) {
  const known = knownMarketplaces(home)[MARKETPLACE];
  return {
    marketplace: known?.installLocation,
    /** It came from a release repository. Claude Code updates it, and loads only its cached copy. */
    isRelease: known !== undefined && known.source.source !== "directory",
    plugin: installedPlugins(home).find(({ id, scope }) => id === PLUGIN_ID && scope === "user"),
  };
}

export function builtPlugin(): { version: string; files: Map<string, Buffer> } {
  const manifest = join(BUILT_PLUGIN, ".claude-plugin", "plugin.json");
  if (!existsSync(manifest))
    throw new Error(`this copy of gate lacks its Claude Code plugin, ${BUILT_PLUGIN}`);
  return { version: JSON.parse(readFileSync(manifest, "utf8")).version, files: readTree(BUILT_PLUGIN) };
}

/** Copies gate's installation, and no other plugin's, as it stands. */
export function copyInstallation(from: string, to: string): void {
  const { marketplace, plugin, isRelease } = installationIn(from);
  const at = new Date().toISOString();
  if (marketplace) {
    const path = marketplaceFolder(to);
    // A repository's clone may be ahead of the plugin, and the copy would load it in place.
    copyTree(isRelease && plugin ? plugin.installPath : marketplace, path, [".git"]);
    const known = { source: { source: "directory", path }, installLocation: path, lastUpdated: at };
    writeJson(marketplacesPath(to), { [MARKETPLACE]: known });
  }
  if (plugin) {
    const { scope, version } = plugin;
    const installPath = join(cacheFolder(to), PLUGIN, String(version).replace(/[^\w.-]/g, "-"));
    copyTree(plugin.installPath, installPath);
    const install = { scope, version, installPath, installedAt: at, lastUpdated: at };
    writeJson(installedPath(to), { version: 2, plugins: { [PLUGIN_ID]: [install] } });
  }
}

export function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value, null, 2));
}
