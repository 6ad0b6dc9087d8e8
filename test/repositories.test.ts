import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtPlugin, writeRepository } from "../scripts/repositories.js";
import { scratch } from "./support.js";

const build = (version, files) => ({ version, files: scratch(files), notices: "" });
const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();

test("each version is one tagged commit, which holds nothing of the one before", () => {
  const repository = join(scratch(), "new");
  expect(writeRepository(repository, build("1.0.0", { "old/a": "" }))).toBe(true);
  expect(writeRepository(repository, build("1.0.0", { "old/a": "" }))).toBe(false);
  expect(writeRepository(repository, build("1.1.0", { b: "" }))).toBe(true);
  expect(git(repository, "log", "--format=%s%d")).toMatch(
    /^Release 1.1.0 .*v1.1.0\)\nRelease 1.0.0 .*v1.0.0\)$/,
  );
  expect(git(repository, "ls-files")).toBe(".gitattributes\nLICENSE\nTHIRD-PARTY-NOTICES\nb");
});

test("another build under a released version is refused, since hosts would not update to it", () => {
  const repository = scratch();
  writeRepository(repository, build("1.0.0", { a: "first" }));
  expect(() => writeRepository(repository, build("1.0.0", { b: "second" }))).toThrow(
    "another build as v1.0.0",
  );
  expect(readFileSync(join(repository, "a"), "utf8")).toBe("first");
  expect(git(repository, "status", "--porcelain")).toBe("");
});

test("a folder that holds anything else is left alone", () => {
  const folder = scratch({ "notes.txt": "mine" });
  const release = () => writeRepository(folder, build("1.0.0", { a: "" }));
  expect(release).toThrow("is not a git repository");
  git(folder, "init", "--quiet");
  expect(release).toThrow("has uncommitted files");
  expect(readdirSync(folder).sort()).toEqual([".git", "notes.txt"]);
});

test("a plugin carries the licences of what it bundles", () => {
  expect(builtPlugin("hermes").notices).toMatch(/^## yaml [\d.]+ \(ISC\)\n\nCopyright/m);
});
