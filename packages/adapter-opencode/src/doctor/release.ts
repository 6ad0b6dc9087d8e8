// A gate that OpenCode's own plugin command installed from a release repository.
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Machine, Target } from "@gate/core";
import { quoteArgument, readConfig } from "@gate/node/setup";
import { parse } from "jsonc-parser";
import { PLUGIN, pluginsFolder, SERVER_FILE } from "../facts.js";
import { isVersion2, specsIn, spellings } from "./config.js";

export interface Release {
  spec: string;
  /** The folder that OpenCode fetched it into, relative to its cache. */
  entry: string;
  /** The package itself. */
  folder: string;
  /** What the user does to update it, and to remove it. */
  update: string;
  remove: string;
}

const OUR_SPEC = new RegExp(`^${PLUGIN}@|[/:]gate-opencode(?:\\.git)?(?:#|$)`);

/** None if it has not been fetched, or if gate-doctor has installed the plugin too. */
export function findRelease(target: Target): Release | undefined {
  if (existsSync(join(pluginsFolder(target.home), SERVER_FILE))) return undefined;
  // Leniently, since the `config` check is what reports a faulty file.
  const spec = spellings(target.home, "opencode")
    .flatMap((path) => specsIn(Object(parse(readConfig(path) ?? ""))))
    .findLast((listed) => OUR_SPEC.test(listed));
  if (!spec) return undefined;
  const cache = cacheOf(target);
  const found = isVersion2(target) ? releaseOf2(spec, cache) : releaseOf1(spec);
  const folder = join(cache, found.entry, "node_modules", PLUGIN);
  return existsSync(folder) ? { ...found, spec, folder } : undefined;
}

export function cacheOf({ env, userHome }: Machine): string {
  return join(env.XDG_CACHE_HOME || join(userHome, ".cache"), "opencode");
}

export function releaseOf1(spec: string, platform = process.platform) {
  return {
    entry: join("packages", platform === "win32" ? spec.replace(/[<>:"|?*]/g, "_") : spec),
    update: `opencode plugin -g -f ${quoteArgument(`${spec.split("#")[0]}#vVERSION`)}`,
    remove: `take ${spec} out of the plugin lists in its opencode.json and tui.json`,
  };
}

function releaseOf2(spec: string, cache: string) {
  const namesIn = (...path: string[]) =>
    existsSync(join(cache, ...path)) ? readdirSync(join(cache, ...path)) : [];
  const hash = createHash("sha256").update(spec).digest("hex").slice(0, 12);
  const name = namesIn("npm").find((it) => it.endsWith(`-${hash}`)) ?? hash;
  // Each update makes a folder with a higher number.
  const latest = Math.max(0, ...namesIn("npm", name).map(Number).filter(Number.isInteger));
  return {
    entry: join("npm", name, String(latest)),
    update: `opencode plugin update ${quoteArgument(spec)}`,
    remove: `run opencode plugin remove ${quoteArgument(spec)}`,
  };
}
