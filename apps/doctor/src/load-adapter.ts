// Loads an adapter that is not built in. It is the user's own code, and runs with the user's rights.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, type Runtime } from "@gate/core";
import * as z from "zod/mini";
import { UsageError } from "./usage-error.js";

const text = z.string("text");
const texts = z.array(text, "a list");
const method = z.custom((value) => typeof value === "function", "a function");
const ID = "lower-case letters, digits and dashes";

/** Each error message completes "must be ...". */
const runtimeSchema = z.object(
  {
    id: z.string(ID).check(z.regex(/^[a-z\d][a-z\d-]*$/, ID)),
    command: text.check(z.minLength(1, "a program's name")),
    support: z.object(
      { name: text, tested: texts, prompt: text, yolo: text, routes: texts, gaps: texts },
      "an object",
    ),
    restart: text,
    profiles: method,
    version: method,
    inspect: method,
    install: method,
    uninstall: method,
    rehearse: method,
    place: z.optional(method),
    tune: z.optional(method),
    instructions: z.optional(method),
    always: z.optional(z.object({ stands: method, grant: z.optional(method), revoke: method }, "an object")),
  },
  "an object",
);

/** The `runtime` of a module, or of a package's `./doctor` export. */
export async function loadAdapter(path: string): Promise<Runtime> {
  try {
    const { runtime } = await import(pathToFileURL(entryOf(path)).href);
    if (runtime === undefined) throw new Error("it has no export named `runtime`");
    const [issue] = runtimeSchema.safeParse(runtime).error?.issues ?? [];
    if (issue) throw new Error(`${["runtime", ...issue.path].join(".")} must be ${issue.message}`);
    return runtime;
  } catch (error) {
    throw new UsageError(`Cannot load the adapter "${path}": ${messageOf(error)}`);
  }
}

function entryOf(given: string): string {
  const path = resolve(given);
  if (!given || !existsSync(path)) throw new Error("there is no such file or folder");
  if (!statSync(path).isDirectory()) return path;

  const manifest = join(path, "package.json");
  if (!existsSync(manifest)) throw new Error("the folder has no package.json");
  const target = importTarget(readManifest(manifest).exports?.["./doctor"]);
  if (!target) throw new Error('its package.json has no "./doctor" in "exports"');
  if (!existsSync(join(path, target))) throw new Error(`${target} is missing. Build the package first`);
  return join(path, target);
}

function readManifest(path: string): { exports?: Record<string, unknown> } {
  try {
    // TextDecoder drops a BOM, as Node does for a package.json.
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch (error) {
    throw new Error(`its package.json cannot be read: ${messageOf(error)}`);
  }
}

/** Node resolves a folder's exports only under the conditions of `require`. */
function importTarget(entry: unknown): string | undefined {
  if (typeof entry === "string") return entry;
  return Object.entries(entry ?? {})
    .filter(([condition]) => /^(node|import|default|\d+)$/.test(condition))
    .map(([, value]) => importTarget(value))
    .find(Boolean);
}
