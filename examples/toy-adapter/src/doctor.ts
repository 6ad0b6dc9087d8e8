import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Runtime } from "@gate/core";
import { parseVersion } from "@gate/detect";
import { copyTree, differingFiles, opens, pass, removePath, runProgram, writeFiles } from "@gate/node/setup";

const BUILT_HOOK = fileURLToPath(new URL("./hook/hook.cjs", import.meta.url));

/** By their paths below `hooks`. The file that makes toy run the hook comes last. */
function filesFor(home: string): [string, Buffer][] {
  const command = ["node", join(home, "hooks/gate/hook.cjs")];
  return [
    ["gate/hook.cjs", readFileSync(BUILT_HOOK)],
    ["gate.json", Buffer.from(JSON.stringify(command))],
  ];
}

export const runtime: Runtime = {
  id: "toy",
  command: "toy",
  support: {
    name: "Toy",
    tested: ["1.0.0"],
    prompt: "yes or no",
    yolo: "none",
    routes: ["`delegate`"],
    gaps: [],
  },
  restart: "running toy sessions",
  profiles: ({ env, userHome }) => [{ name: "default", home: env.TOY_HOME ?? join(userHome, ".toy") }],
  version: async (toy, stage) => parseVersion((await runProgram(toy, ["--version"], stage)).stdout),

  install: async ({ home }) => writeFiles("write the hook", join(home, "hooks"), filesFor(home)),
  uninstall: async ({ home }) =>
    ["gate.json", "gate"].flatMap((name) => removePath(`remove hooks/${name}`, join(home, "hooks", name))),

  async inspect({ home }) {
    const isIntact = differingFiles(filesFor(home), join(home, "hooks")).length === 0;
    const check = isIntact
      ? pass("hook-installed", "the hook is installed")
      : opens(
          "hook-installed",
          "the hook is missing or changed",
          "gate-doctor install, with the same --adapter",
        );
    return { checks: [check] };
  },

  async rehearse(target, stage, copy) {
    const home = join(stage.userHome, ".toy");
    mkdirSync(join(home, "hooks"), { recursive: true });
    const entry = join(target.home, "hooks/gate.json");
    if (copy === "gated" && existsSync(entry)) {
      // Copy what the user has. Installing afresh would prove nothing about their profile.
      copyTree(join(target.home, "hooks/gate"), join(home, "hooks/gate"));
      const command: string[] = JSON.parse(readFileSync(entry, "utf8"));
      const moved = command.map((word) => word.replace(target.home, () => home));
      writeFileSync(join(home, "hooks/gate.json"), JSON.stringify(moved));
    }
    return {
      home,
      env: { TOY_HOME: home, TOY_MODEL_URL: stage.modelUrl },
      headless: (prompt) => ["-p", prompt],
      interactive: [],
      delegate: (goals) => [{ name: "delegate", input: { goals } }],
    };
  },
};
