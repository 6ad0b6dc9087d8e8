import { join } from "node:path";
import { readTree } from "@gate/node/setup";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { runtime } from "../dist/doctor.js";

test.for([
  ["broken", 'token = "sk-secret"\n[features\n', /config\.toml:2: /],
  ["UTF-16", Buffer.from("\ufeffa = 1\n", "utf16le"), /config\.toml is not UTF-8/],
])("a %s config is refused untouched, and is not quoted", async ([, config, cause]) => {
  const home = scratch({ "config.toml": config });
  for (const plan of [runtime.install, runtime.uninstall]) {
    const error = await plan({ home }).catch((error) => error);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toContain("sk-secret");
  }
  expect(readTree(home)).toEqual(new Map([["config.toml", Buffer.from(config)]]));
});

test("the profile is CODEX_HOME, or else .codex", () => {
  const homeWith = (env) => runtime.profiles({ env, cwd: "/project", userHome: "/user" })[0].home;
  expect([{}, { CODEX_HOME: "" }, { CODEX_HOME: "here" }].map(homeWith)).toEqual([
    join("/user", ".codex"),
    join("/user", ".codex"),
    join("/project", "here"),
  ]);
});
