// npm run release:repos -- FOLDER [RUNTIME...]
import { join } from "node:path";
import { runtimes } from "./hosts.js";
import { builtPlugin, writeRepository } from "./repositories.js";
import { typedPath } from "./workspace.js";

const [folder, ...named] = process.argv.slice(2);
if (!folder || folder.startsWith("-") || named.some((id) => !runtimes.includes(id))) {
  console.error(`Usage: npm run release:repos -- FOLDER [${runtimes.join(" | ")}]...`);
  process.exit(2);
}

for (const runtime of named.length > 0 ? named : runtimes) {
  const repository = join(typedPath(folder), `gate-${runtime}`);
  const plugin = builtPlugin(runtime);
  try {
    console.log(
      `${repository}: ${writeRepository(repository, plugin) ? "released" : "already at"} ${plugin.version}`,
    );
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
