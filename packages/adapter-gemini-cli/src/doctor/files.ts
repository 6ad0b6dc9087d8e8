import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The file at a path, or the files in the folder there. */
export function filesAt(path: string, extension: string): string[] {
  if (!existsSync(path)) return [];
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return paths.filter(
    (file) => file.endsWith(extension) && statSync(file, { throwIfNoEntry: false })?.isFile(),
  );
}
