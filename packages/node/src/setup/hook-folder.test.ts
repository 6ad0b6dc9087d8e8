import { expect, test } from "vitest";
import { scratch } from "../../../../test/support.js";
import { differingFiles, hookFiles } from "./hook-folder.js";
import { readTree } from "./tree.js";

const BUILT = { "a.json": "1", "hooks/b.json": "2", "run.sh": "3" };

test("the files that switch a hook on come last, in the order given", () => {
  const names = [...hookFiles(scratch(BUILT), ["b.json", "a.json"]).keys()];
  expect(names).toEqual(["node-path", "run.sh", "hooks/b.json", "a.json"]);
  expect(() => hookFiles(scratch(), [])).toThrow("this copy of gate lacks");
});

test("missing and changed files differ, and extra ones do not", () => {
  const installed = scratch({ "a.json": "1", "run.sh": "changed", extra: "" });
  expect(differingFiles(readTree(scratch(BUILT)), installed)).toEqual(["hooks/b.json", "run.sh"]);
});
