import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Target } from "@gate/core";
import { projectPolicyPaths } from "@gate/node";
import { readJsonc, valueAt } from "@gate/node/setup";

const PROFILE_FILES = ["config.json", "settings.json"];
const PROJECT_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
];

/** Each file's value for a key, where it has one. A later file overrides an earlier one. */
export function settingsFor({ home, cwd }: Target, ...key: string[]): { path: string; value: unknown }[] {
  const root = repositoryOf(cwd) ?? cwd;
  return [...PROFILE_FILES.map((name) => join(home, name)), ...PROJECT_FILES.map((name) => join(root, name))]
    .map((path) => ({ path, value: valueAt(readJsonc(path), key) }))
    .filter(({ value }) => value !== undefined);
}

/** For a key that no project can set. */
export function profileSetting({ home }: Target, ...key: string[]): unknown {
  const values = PROFILE_FILES.map((name) => valueAt(readJsonc(join(home, name)), key));
  return values.findLast((value) => value !== undefined);
}

/** The files that set `disableAllHooks`. */
export function hookSwitches(target: Target): Partial<Record<"profile" | "project", string>> {
  const paths = settingsFor(target, "disableAllHooks").flatMap(({ path, value }) =>
    value === true ? [path] : [],
  );
  const inProfile = (path: string) => dirname(path) === join(target.home, ".");
  return { profile: paths.findLast(inProfile), project: paths.findLast((path) => !inProfile(path)) };
}

function repositoryOf(folder: string): string | undefined {
  return projectPolicyPaths(folder)
    .map(dirname)
    .findLast((each) => existsSync(join(each, ".git")));
}
