import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Change, Target } from "@gate/core";
import { hookFiles, readJsonc, removePath, valueAt, writeFiles } from "@gate/node/setup";
import { BUILT_EXTENSION } from "../assets.js";
import { NAME } from "../facts.js";

export const MANIFEST = "gemini-extension.json";

export function extensionFolder(home: string): string {
  return join(home, "extensions", NAME);
}

/** `gemini extensions install` put it there, so it is Gemini CLI's to update. */
export function isHostInstalled(home: string): boolean {
  const folder = extensionFolder(home);
  return [MANIFEST, ".gemini-extension-install.json"].every((name) => existsSync(join(folder, name)));
}

export function versionIn(folder: string): string {
  return String(valueAt(readJsonc(join(folder, MANIFEST)), ["version"]));
}

// Gemini CLI loads every folder in `extensions`. Its own command would tie the gate to a source folder.
export async function install({ home }: Target): Promise<Change[]> {
  if (isHostInstalled(home)) return [];
  const folder = extensionFolder(home);
  const files = hookFiles(BUILT_EXTENSION, ["hook.cjs", "count.cjs", "hooks.json", MANIFEST]);
  return writeFiles(`write the extension to ${folder}`, folder, files);
}

export async function uninstall({ home }: Target): Promise<Change[]> {
  return removePath(`remove ${extensionFolder(home)}`, extensionFolder(home));
}

/** Whether `gemini extensions disable` covers the working directory. The last override that applies wins. */
export function isDisabled({ home, cwd }: Target): boolean {
  const overrides = valueAt(readJsonc(join(home, "extensions", "extension-enablement.json")), [
    NAME,
    "overrides",
  ]);
  const here = `/${cwd.replaceAll("\\", "/")}/`.replace(/\/+/g, "/");
  const applies = (override: string) => {
    const scope = override.replace(/^!/, "");
    return scope.endsWith("*") ? here.startsWith(scope.slice(0, -1)) : here === scope;
  };
  return [overrides ?? []].flat().map(String).findLast(applies)?.startsWith("!") ?? false;
}
