// Bundles hold other people's code, whose licences ask that their notices go along with it.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { manifestOf } from "./workspace.js";

export const NOTICES = "THIRD-PARTY-NOTICES";

/** The licence of each package that a folder's code can import, directly or not. */
export function noticesOf(folder, dependencies = manifestOf(folder).dependencies) {
  const notices = new Map();
  const visit = (from, names = {}) => {
    for (const name of Object.keys(names).filter(
      (name) => !notices.has(name) && !name.startsWith("@types/"),
    )) {
      const found = locate(name, from);
      notices.set(name, name.startsWith("@gate/") ? "" : noticeIn(found));
      visit(found, manifestOf(found).dependencies);
    }
  };
  visit(folder, dependencies);
  return [...notices.values()].sort().join("");
}

// Not `require.resolve`, since many packages export neither their manifest nor a CommonJS entry.
function locate(name, from) {
  const candidates = createRequire(join(from, "package.json")).resolve.paths(name);
  return realpathSync(candidates.map((modules) => join(modules, name)).find(existsSync));
}

function noticeIn(folder) {
  const { name, version, license } = manifestOf(folder);
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `${[`## ${name} ${version} (${license})`, ...texts].join("\n\n")}\n\n`;
}
