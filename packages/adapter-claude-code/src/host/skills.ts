// A `Skill` call does not say whether it forks, so the hook looks where Claude Code keeps skills.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { projectPolicyPaths } from "@gate/node";
import { installedPlugins } from "../plugins.js";
import { managedFolder } from "./place.js";

// `review` is an alias of the first. On 2.1.84 it is an ordinary skill.
const BUILT_IN_FORKS = ["code-review", "review"];
const DEEPEST = 5;

/** Where several skills answer to the name, one that forks is enough. */
export async function skillForks(
  name: string,
  home: string,
  folders: string[],
  isRecent: boolean,
): Promise<boolean> {
  const parts = name.toLowerCase().split(":");
  const own = [
    home,
    ...[managedFolder(), ...folders.flatMap((folder) => projectPolicyPaths(folder).map(dirname))].map(
      (path) => join(path, ".claude"),
    ),
  ];
  const plugins = installedPlugins(home)
    .filter(({ id }) => parts.length === 1 || id.toLowerCase().startsWith(`${parts[0]}@`))
    .flatMap(({ folders }) => folders);

  const ownSkills = [...new Set(own)].flatMap((path) => [join(path, "skills"), join(path, "commands")]);
  const forks = await named(parts.at(-1), ownSkills);
  // A bare name is a built-in's or a plugin's only where the user has no skill of that name.
  if (parts.length === 1 && forks.length > 0) return forks.includes(true);
  if (isRecent && BUILT_IN_FORKS.includes(name.toLowerCase())) return true;
  return [...forks, ...(await named(parts.at(-1), plugins))].includes(true);
}

/** For each skill of this name below the folders, whether it forks. */
async function named(name = "", folders: string[]): Promise<boolean[]> {
  const forks: boolean[] = [];
  for (const path of folders.flatMap((folder) => skillFiles(folder, DEEPEST))) {
    const header = /^\s*---[ \t]*\r?\n([\s\S]*?)\n---/.exec(readFileSync(path, "utf8"))?.[1] ?? "";
    const filed = (isSkill(basename(path)) ? basename(dirname(path)) : basename(path, ".md")).toLowerCase();
    if (filed !== name && !header.toLowerCase().includes(name)) continue;
    const { readFrontmatter } = await import("./frontmatter.js");
    const declared = readFrontmatter(header);
    if (filed === name || declared.name === name) forks.push(declared.forks);
  }
  return forks;
}

function skillFiles(folder: string, depth: number): string[] {
  if (depth === 0 || !existsSync(folder) || !statSync(folder).isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => name !== "node_modules" && name !== ".git");
  const isFile = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile();
  // The other Markdown beside a SKILL.md is that skill's reading matter.
  const files = names.filter(names.some(isSkill) ? isSkill : (name) => name.endsWith(".md")).filter(isFile);
  return [
    ...files.map((name) => join(folder, name)),
    ...names.flatMap((name) => skillFiles(join(folder, name), depth - 1)),
  ];
}

function isSkill(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}
