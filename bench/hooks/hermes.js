import { readdirSync } from "node:fs";
import { join } from "node:path";
import { BUILT_PLUGIN } from "../../packages/adapter-hermes/dist/assets.js";
import recorded from "../../packages/adapter-hermes/test/fixtures/request.acp.0.18.0.json" with {
  type: "json",
};

const release = readdirSync(BUILT_PLUGIN).find((name) => name.startsWith("release_"));

export default ({ home, cwd, id }) => ({
  command: [process.execPath, join(BUILT_PLUGIN, release, "hook.cjs")],
  input: JSON.stringify({
    ...recorded,
    version: "0.19.0",
    approves: null,
    session: id,
    id,
    place: { ...recorded.place, home, cwd },
  }),
  env: {},
});
