import { existsSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { readTree } from "./tree.js";

/**
 * The files of a built command hook, with the path of this Node in the folder `programs`. Those whose paths
 * end as in `last` make the host load the rest, so they come after them, and an interrupted install never
 * leaves a hook without its program.
 */
export function hookFiles(built: string, last: readonly string[], programs = "."): Map<string, Buffer> {
  const files = [...readTree(built)];
  if (files.length === 0) throw new Error(`this copy of gate lacks ${built}`);
  const rank = ([name]: [string, Buffer]) =>
    last.findIndex((end) => `${sep}${name}`.endsWith(join(sep, end)));
  return new Map([
    [join(programs, "node-path"), Buffer.from(`${process.execPath}\n`)],
    ...files.sort((a, b) => rank(a) - rank(b)),
  ]);
}

/** The built files that an installed folder lacks, or has in another form. */
export function differingFiles(built: Iterable<[string, Buffer]>, folder: string): string[] {
  const isIntact = (path: string, bytes: Buffer) => existsSync(path) && readFileSync(path).equals(bytes);
  return [...built].filter(([name, bytes]) => !isIntact(join(folder, name), bytes)).map(([name]) => name);
}
