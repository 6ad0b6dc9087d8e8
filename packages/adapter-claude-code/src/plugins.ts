// Claude Code's own record of what is installed in a profile.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";

const installedSchema = v.object({
  plugins: v.record(
    v.string(),
    v.array(
      v.object({
        scope: v.string(),
        installPath: v.string(),
        version: v.optional(v.string()),
        entryDeclarations: v.optional(v.object({ relativeSource: v.optional(v.string()) })),
      }),
    ),
  ),
});

const marketplacesSchema = v.record(
  v.string(),
  v.object({ source: v.object({ source: v.string() }), installLocation: v.string() }),
);

export interface InstalledPlugin {
  id: string;
  scope: string;
  version?: string;
  installPath: string;
  /** Where it may load from: its cached copy and, on recent releases, a local marketplace's own folder. */
  folders: string[];
}

export const installedPath = (home: string) => join(home, "plugins", "installed_plugins.json");
export const marketplacesPath = (home: string) =>
  join(dirname(installedPath(home)), "known_marketplaces.json");

export function knownMarketplaces(home: string) {
  return read(marketplacesPath(home), marketplacesSchema) ?? {};
}

export function installedPlugins(home: string): InstalledPlugin[] {
  const marketplaces = knownMarketplaces(home);
  return Object.entries(read(installedPath(home), installedSchema)?.plugins ?? {}).flatMap(([id, installs]) =>
    installs.map(({ entryDeclarations, ...install }) => {
      const marketplace = marketplaces[id.slice(id.lastIndexOf("@") + 1)];
      const source = marketplace?.source.source === "directory" && entryDeclarations?.relativeSource;
      const inPlace = source ? [join(marketplace.installLocation, source)] : [];
      return { id, ...install, folders: [install.installPath, ...inPlace] };
    }),
  );
}

function read<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): v.InferOutput<Schema> | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return v.parse(schema, JSON.parse(readFileSync(path, "utf8").trim()));
  } catch (cause) {
    throw new Error(`${path} is not as Claude Code writes it`, { cause });
  }
}
