// Two real releases, through a registry on loopback and through Hermes's own plugin command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createGate } from "@gate/core";
import { createBench } from "@gate/harness/testing";
import { openLedger } from "@gate/node";
import { expect, onTestFinished, test } from "vitest";
import { runtime } from "../../../packages/adapter-hermes/dist/doctor.js";
import { HERMES } from "../../../packages/adapter-hermes/test/support.js";
import { manifestOf, packages } from "../../../scripts/workspace.js";
import { developerEnv, snapshot, succeed } from "../../../test/checkout.js";
import { pinned, root, scratch, userEnv } from "../../../test/support.js";

const POLICY = "ceiling: 7 # mine\n";

test("a new version reaches a user through npx and through `hermes plugins update`", {
  timeout: 900_000,
}, async () => {
  const npmrc = await startRegistry();
  // The first build is the checkout's own, so it can come from that cache.
  const env = { ...developerEnv, TURBO_CACHE_DIR: join(root, ".turbo/cache") };
  const maintainer = { cwd: await snapshot(), env };
  const repositories = scratch();
  const publish = async () => {
    await succeed("npm", ["run", "release"], { ...maintainer, env: { ...env, ...npmrc } });
    await succeed("npm", ["run", "release:repos", "--", repositories], maintainer);
    return manifestOf(join(maintainer.cwd, "apps/doctor")).version;
  };
  await succeed("npm", ["run", "build"], {
    ...maintainer,
    env: { ...env, npm_config_offline: "true" },
  });
  const first = await publish();

  const user = await createBench(runtime, HERMES);
  const asUser = { cwd: user.cwd, env: userEnv(user, npmrc) };
  const npx = (...args) => succeed("npx", ["--yes", "gate-doctor@latest", ...args], asUser);
  const diagnose = async (...args) => {
    const [{ verdict, checks }] = JSON.parse(await npx("--json", ...args)).targets;
    return { verdict, ...Object.fromEntries(checks.map((check) => [check.id, check])) };
  };
  await succeed("npx", ["--yes", "gate-doctor", "install", "hermes", "--yes"], asUser);
  user.write("gate.yaml", POLICY);
  for (const change of runtime.always.grant(user)) await change.apply();
  createGate({ store: openLedger(user.home) }).grant(3, "a-session");
  const grants = await npx("grants");
  expect(grants).toMatch(/every session[\s\S]*3 more|3 more[\s\S]*every session/);

  const hermes = (...args) => succeed(HERMES, ["-p", "work", ...args], asUser);
  const work = join(user.home, "profiles/work");
  user.write(join(work, "config.yaml"), readFileSync(join(user.home, "gate/backup/config.yaml")));
  await hermes("plugins", "install", pathToFileURL(join(repositories, "gate-hermes")).href, "--enable");
  expect(await diagnose("-p", "work")).toMatchObject({
    verdict: "gated",
    "plugin-current": { status: "pass" },
  });

  writeFileSync(
    join(maintainer.cwd, ".changeset/next.md"),
    '---\n"@gate/core": minor\n---\n\nCount better.\n',
  );
  await succeed("npm", ["run", "release:version"], maintainer);
  const second = await publish();
  expect(second).not.toBe(first);
  expect(readFileSync(join(maintainer.cwd, "packages/core/CHANGELOG.md"), "utf8")).toContain("Count better.");
  for (const { name } of packages.map(manifestOf)) {
    const { versions } = await (await fetch(`${npmrc.npm_config_registry}${name}`)).json();
    expect(Object.keys(versions), name).toEqual([first, second]);
  }

  const stale = { status: "warn", message: expect.stringContaining(first) };
  expect((await diagnose("--quick"))["plugin-current"]).toMatchObject(stale);
  await npx("install", "hermes", "--yes");
  expect(await diagnose()).toMatchObject({ verdict: "gated", "plugin-current": { status: "pass" } });
  expect(readFileSync(join(user.home, "gate.yaml"), "utf8")).toBe(POLICY);
  expect(await npx("grants")).toBe(grants);

  expect((await diagnose("--quick", "-p", "work"))["plugin-current"]).toMatchObject({
    ...stale,
    fix: "hermes -p work plugins update delegation-gate",
  });
  await hermes("plugins", "update", "delegation-gate");
  expect(await diagnose("-p", "work")).toMatchObject({
    verdict: "gated",
    "plugin-current": { status: "pass" },
  });
  expect(readFileSync(join(work, "plugins/delegation-gate/plugin.yaml"), "utf8")).toContain(
    `version: ${second}`,
  );
});

/** A registry with no uplink, and the settings that point npm at it. */
async function startRegistry() {
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const host = `127.0.0.1:${free.address().port}`;
  await once(free.close(), "close");

  const config = {
    storage: "storage",
    packages: { "**": { access: "$all", publish: "$all" } },
    max_body_size: "100mb",
  };
  const cwd = scratch({ "config.json": JSON.stringify(config), npmrc: `//${host}/:_authToken=made-up\n` });
  const verdaccio = pinned("verdaccio", "node_modules/verdaccio/bin/verdaccio");
  const args = [verdaccio, "--config", "config.json", "--listen", host];
  const server = spawn(process.execPath, args, {
    cwd,
    env: { HOME: cwd },
    stdio: ["ignore", "ignore", "inherit"],
  });
  onTestFinished(() => void server.kill());
  await expect.poll(async () => (await fetch(`http://${host}/-/ping`)).ok).toBe(true);
  return {
    npm_config_registry: `http://${host}/`,
    npm_config_userconfig: join(cwd, "npmrc"),
    npm_config_cache: join(cwd, "cache"),
  };
}
