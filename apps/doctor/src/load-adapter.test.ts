import { join } from "node:path";
import { expect, test } from "vitest";
import { gateDoctor, root, scratch } from "../../../test/support.js";
import { loadAdapter } from "./load-adapter.js";
import { UsageError } from "./usage-error.js";

const HERMES = join(root, "packages/adapter-hermes");
const like = (changes) =>
  `import { runtime as real } from ${JSON.stringify(join(HERMES, "dist/doctor.js"))};
   export const runtime = { ...real, id: "mine", ${changes} };`;
const exporting = (entry) => JSON.stringify({ exports: { "./doctor": entry } });

test.each([
  exporting("./doctor.mjs"),
  exporting({ types: "./none.d.ts", require: "./none.cjs", node: { import: "./doctor.mjs" } }),
  `\ufeff${exporting(["./doctor.mjs"])}\r\n`,
])("a package's folder loads: %s", async (manifest) => {
  const folder = scratch({ "package.json": manifest, "doctor.mjs": like("") });
  expect(await loadAdapter(folder)).toMatchObject({ id: "mine" });
});

test.each([
  [{}, "a.mjs", "there is no such file or folder"],
  [{}, ".", "the folder has no package.json"],
  [{ "package.json": "{" }, ".", "its package.json cannot be read"],
  [{ "package.json": "{}" }, ".", 'its package.json has no "./doctor" in "exports"'],
  [{ "package.json": exporting("./dist/d.js") }, ".", "./dist/d.js is missing. Build the package first"],
  [{ "a.mjs": "throw new Error('broken')" }, "a.mjs", "broken"],
  [{ "a.mjs": "export default {}" }, "a.mjs", "it has no export named `runtime`"],
  [{ "a.mjs": "export const runtime = () => {}" }, "a.mjs", "runtime must be an object"],
  [{ "a.mjs": like('id: "My Agent"') }, "a.mjs", "runtime.id must be lower-case letters"],
  [{ "a.mjs": like("rehearse: undefined") }, "a.mjs", "runtime.rehearse must be a function"],
  [{ "a.mjs": like("support: {}") }, "a.mjs", "runtime.support.name must be text"],
])("a faulty adapter is a usage error: %#", async (files, name, cause) => {
  const path = join(scratch(files), name);
  const error = await loadAdapter(path).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(`Cannot load the adapter "${path}": ${cause}`);
});

test("the command exits with 2 on one, and a loaded one takes the place of its built-in namesake", async () => {
  const cwd = scratch({ "a.mjs": like('id: "hermes", command: "my-hermes"') });
  const user = { cwd, env: { HOME: cwd } };
  expect(await gateDoctor(user, ["--adapter", "nowhere"])).toEqual({
    status: 2,
    stdout: "",
    stderr: 'Cannot load the adapter "nowhere": there is no such file or folder\n',
  });
  expect((await gateDoctor(user, ["grants", "--adapter", "a.mjs"])).stderr).toContain(
    "my-hermes is not on PATH",
  );
});
