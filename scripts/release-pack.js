// npm run release:pack -- FOLDER
import { pnpm } from "./build.js";
import { typedPath } from "./workspace.js";

if (process.argv.length !== 3) {
  console.error("Usage: npm run release:pack -- FOLDER");
  process.exit(2);
}
pnpm(["--recursive", "--filter=!gate", "pack", `--pack-destination=${typedPath(process.argv[2])}`]);
