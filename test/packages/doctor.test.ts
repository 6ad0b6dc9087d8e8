// gate-doctor, installed outside the checkout.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { HERMES } from "../../packages/adapter-hermes/test/support.js";
import { createStage } from "../../packages/harness/dist/index.js";
import { offline } from "../../scripts/offline.js";
import { developerEnv, snapshot, succeed } from "../checkout.js";
import { DOCTOR, root, scratch, userEnv } from "../support.js";

const SOURCES = {
  "its tarball": async () => {
    const cwd = scratch();
    return [
      join(
        cwd,
        (
          await succeed("npm", ["pack", "--silent", join(root, "apps/doctor")], { cwd, env: developerEnv })
        ).trim(),
      ),
    ];
  },
  "the repository's git URL": async () => ["--install-links", `git+${pathToFileURL(await snapshot())}`],
};

test.for(Object.keys(SOURCES))(
  "from %s, it installs a gate that outlives it",
  async (source, { onTestFinished }) => {
    const prefix = scratch();
    const args = [
      "install",
      "--global",
      "--prefer-offline",
      `--prefix=${prefix}`,
      ...(await SOURCES[source]()),
    ];
    await succeed("npm", args, { cwd: prefix, env: developerEnv });

    const stage = createStage({ env: {}, cwd: prefix, userHome: prefix });
    onTestFinished(stage.dispose);
    const user = { cwd: stage.cwd, env: userEnv({ ...stage, executable: HERMES }) };
    await succeed(...offline(join(prefix, "bin/gate-doctor"), ["install", "hermes", "--yes"]), user);
    rmSync(prefix, { recursive: true });

    // The proof runs the installed plugin on the real Hermes, beside a control run without it.
    const { targets } = JSON.parse(await succeed(...offline(DOCTOR, ["--json"]), user));
    expect(targets).toMatchObject([{ runtime: "hermes", verdict: "gated" }]);
  },
);
