// node scripts/setup.js [types]
import { setUp } from "./build.js";

setUp(...process.argv.slice(2));
