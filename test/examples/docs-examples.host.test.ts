// Every TypeScript example in the docs compiles and runs. One that begins with the path of a file in examples/ is
// that file, which has a test of its own. A `text` block after the word "prints" is the example's whole output.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createStage, startModel } from "../../packages/harness/dist/index.js";
import { runProgram } from "../../packages/node/dist/setup/index.js";
import { compile } from "../public-api.js";
import { root, scratch } from "../support.js";
import { linkPackages } from "./outsider.js";

const EXAMPLE = /^ *```(?:ts|typescript)\b.*\n([\s\S]*?)^ *```\n(?:\n[^`]*prints:\n\n```text\n([^`]*)```)?/gm;
const FRAMEWORKS = ["deepagents", "@langchain/langgraph", "@langchain/openai", "@openai/agents"];
const GOAL = "Audit the login flow";
const DELEGATIONS = [
  { name: "task", input: { description: GOAL, subagent_type: "general-purpose" } },
  { name: "review", input: { input: GOAL } },
];

const below = (folder, options) => readdirSync(join(root, folder), options).map((name) => join(folder, name));
const pages = [
  "README.md",
  ...below("docs", { recursive: true }),
  ...["packages", "apps"].flatMap((group) => below(group)).flatMap((folder) => below(folder)),
].filter((path) => path.endsWith(".md") && !path.endsWith("CHANGELOG.md"));

const stage = createStage({ env: process.env, cwd: root, userHome: homedir() });
afterAll(stage.dispose);

const examples = pages.flatMap((page) =>
  [...readFileSync(join(root, page), "utf8").matchAll(EXAMPLE)].map(([, code, output], index) => {
    const [heading = "", quoted] = code.match(/^\/\/ (examples\/\S+)\n/) ?? [];
    const name = `${page} ${index + 1}`;
    const file = join(stage.cwd, quoted ?? `${name.replace(/\W/g, "-")}.mts`);
    return { name, file, quoted, output, code: code.slice(heading.length) };
  }),
);
const programs = examples.filter(({ quoted }) => !quoted);
linkPackages(stage.cwd, [...FRAMEWORKS, "valibot", "vitest"]);

test("the examples compile", () => {
  expect(programs.length).toBeGreaterThan(0);
  cpSync(join(root, "examples"), join(stage.cwd, "examples"), { recursive: true });
  const dist = join(stage.cwd, "examples/toy-adapter/dist");
  mkdirSync(dist, { recursive: true });
  writeFileSync(join(dist, "doctor.d.ts"), 'export * from "../src/doctor.js";');
  for (const { file, code } of examples) writeFileSync(file, code);

  const program = compile(examples.map(({ file }) => file));
  const faults = examples.flatMap(({ name, file }) => {
    const source = program.getSourceFile(file);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ messageText }) => `${name}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`,
    );
  });
  expect(faults).toEqual([]);
});

test.each(examples.filter(({ quoted }) => quoted))("$name is $quoted", ({ quoted, code }) => {
  expect(code).toBe(readFileSync(join(root, quoted), "utf8"));
});

test.each(programs)("$name runs", async ({ file, code, output }) => {
  const model = await startModel();
  onTestFinished(model.stop);
  model.child(GOAL);
  model.parent("", ({ tools }) =>
    DELEGATIONS.filter(({ name }) => tools.some((tool) => tool.function.name === name)),
  );
  const script = file.replace(/\.mts$/, ".mjs");
  writeFileSync(script, ts.transpile(code, { target: "es2023", module: "esnext" }));
  const env = {
    ...stage.env,
    HOME: scratch(),
    OPENAI_API_KEY: "made-up",
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    LANGSMITH_TRACING: "false",
  };

  expect(await runProgram(process.execPath, [script], { env, cwd: stage.cwd })).toEqual({
    status: 0,
    stdout: output ?? expect.any(String),
    stderr: "",
  });
  const usesFramework = FRAMEWORKS.some((name) => code.includes(`"${name}"`));
  expect(model.results()).toEqual(usesFramework ? [expect.stringContaining("refused by gate")] : []);
  expect(model.started()).toEqual([]);
});
