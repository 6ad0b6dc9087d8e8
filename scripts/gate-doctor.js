#!/usr/bin/env node
import { existsSync } from "node:fs";

const build = new URL("./build.js", import.meta.url);
const main = new URL("../apps/doctor/dist/main.js", import.meta.url);

// Only a checkout has the build script. An install from git ships the built app alone.
if (existsSync(build)) (await import(build)).setUp();

if (existsSync(main)) {
  await import(main);
} else {
  console.error("gate-doctor was installed without being built. Install it again without --ignore-scripts.");
  process.exitCode = 1;
}
