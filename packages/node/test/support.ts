import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../../test/support.js";

export const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

/** The same ledger at a path that this process has not read yet. */
export function copyOf(home) {
  const copy = scratch();
  cpSync(home, copy, { recursive: true });
  return copy;
}
