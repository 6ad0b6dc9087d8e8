// Every package as the registry would serve it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { expect, test } from "vitest";
import { manifestOf, packages, root } from "../../scripts/workspace.js";
import { developerEnv, succeed } from "../checkout.js";
import { scratch } from "../support.js";

const bin = (name) => join(root, "node_modules/.bin", name);
const manifests = packages.map(manifestOf);

test("every package passes publint and are-the-types-wrong, and imports and type-checks elsewhere", async () => {
  const packed = scratch();
  await succeed("npm", ["run", "release:pack", "--", packed], { cwd: root, env: developerEnv });
  const tarballs = readdirSync(packed).map((name) => join(packed, name));
  expect(tarballs).toHaveLength(packages.length);
  for (const tarball of tarballs) {
    const { buffer } = new Uint8Array(readFileSync(tarball));
    const { messages } = await publint({ pack: { tarball: buffer }, strict: true, level: "warning" });
    expect(messages, tarball).toEqual([]);
    await succeed(bin("attw"), ["--profile=esm-only", "--no-definitely-typed", tarball]);
  }

  const entries = manifests.flatMap(({ name, exports = {} }) =>
    Object.keys(exports).map((path) => name + path.slice(1)),
  );
  const source = [
    ...entries.map((entry, index) => `import * as entry${index} from "${entry}";`),
    `console.log(JSON.stringify([${entries.map((_, index) => `Object.keys(entry${index}).length`)}]));`,
  ].join("\n");
  const cwd = scratch({ "package.json": '{"type":"module"}', "main.ts": source });
  const options = { cwd, env: developerEnv };
  // The optional peers too, at the versions that the checkout tests.
  const peers = manifests.flatMap(({ peerDependencies = {}, devDependencies }) => {
    const tested = { ...manifestOf(root).devDependencies, ...devDependencies };
    return Object.keys(peerDependencies).map((name) => `${name}@${tested[name]}`);
  });
  await succeed("npm", ["install", "--prefer-offline", "@types/node@20", ...tarballs, ...peers], options);

  // Declaration files are checked too, but the frameworks' own faults are not ours.
  const tsc = succeed(
    bin("tsc"),
    ["--strict", "--module", "nodenext", "--target", "es2023", "main.ts"],
    options,
  );
  const faults = (await tsc.catch(({ message }) => message))
    .split("\n")
    .filter((line) => /error TS/.test(line));
  expect(faults.filter((line) => !/^node_modules\/(?!@gate\/)/.test(line))).toEqual([]);
  const exported = JSON.parse(await succeed(process.execPath, ["main.js"], options));
  expect(entries.filter((_, index) => !(exported[index] > 0))).toEqual([]);
  expect(entries).toContain("@gate/core/schema");
});
