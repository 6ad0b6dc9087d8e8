import { statSync } from "node:fs";
import { join } from "node:path";
import { readSettings } from "./settings-file.js";

/** One variable of a profile's `.env`, whose name may be in any letter case. */
export async function readEnvVariable(home: string, name: string): Promise<string | undefined> {
  const path = join(home, ".env");
  // A folder of this name is someone's Python environment.
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const text = readSettings(path);
  if (!text?.toUpperCase().includes(name)) return undefined;
  const { default: dotenv } = await import("dotenv");
  return Object.entries(dotenv.parse(text)).findLast(([key]) => key.toUpperCase() === name)?.[1];
}
