// The pinned pnpm, for machines that have only npm: `npm run pnpm -- add zod --filter @gate/core`.
import { pnpm } from "./build.js";

pnpm(process.argv.slice(2));
