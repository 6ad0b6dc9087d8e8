import { setUp } from "./build.js";

// npx hides this script's output, and a failure here would corrupt its cache. The bin sets up instead.
if (process.env.npm_command !== "exec") setUp();
