// Hosts install plugins from git with no build step, and most want the plugin at the repository's root.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NOTICES, noticesOf } from "./notices.js";
import { manifestOf, root } from "./workspace.js";

const COMMITTER = ["-c", "user.name=Gate release", "-c", "user.email=release@gate.invalid"];

/** A runtime's built plugin, laid out as its host wants a repository. */
export function builtPlugin(runtime) {
  const adapter = join(root, "packages", `adapter-${runtime}`);
  const { version } = manifestOf(adapter);
  return { files: join(adapter, "dist", "assets", runtime), version, notices: noticesOf(adapter) };
}

/** Makes `repository` hold exactly this build, as one commit tagged with its version. Says if that was new. */
export function writeRepository(repository, { files, version, notices }) {
  const git = (...args) =>
    execFileSync("git", ["-C", repository, ...COMMITTER, ...args], {
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  mkdirSync(repository, { recursive: true });
  if (readdirSync(repository).length === 0) git("init", "--initial-branch=main");
  if (!existsSync(join(repository, ".git"))) throw new Error(`${repository} is not a git repository`);
  if (git("status", "--porcelain", "--ignored")) throw new Error(`${repository} has uncommitted files`);

  for (const name of readdirSync(repository))
    if (name !== ".git") rmSync(join(repository, name), { recursive: true });
  cpSync(files, repository, { recursive: true });
  // A manifest with `exports` may not lie inside another package, so the build gives it this name.
  if (existsSync(join(files, "_package.json")))
    renameSync(join(repository, "_package.json"), join(repository, "package.json"));
  cpSync(join(root, "LICENSE"), join(repository, "LICENSE"));
  writeFileSync(join(repository, NOTICES), notices);
  // Git for Windows would otherwise give the shell scripts carriage returns.
  writeFileSync(join(repository, ".gitattributes"), "* -text\n");
  git("add", "--all", "--force");
  if (!git("status", "--porcelain")) return false;

  if (git("tag", "--list", `v${version}`)) {
    git("reset", "--hard");
    throw new Error(
      `${repository} already has another build as v${version}. Add a changeset, and version it`,
    );
  }
  git("commit", "--message", `Release ${version}`);
  git("tag", "--annotate", "--message", `Release ${version}`, `v${version}`);
  return true;
}
