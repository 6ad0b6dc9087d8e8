// The gate's own failures block the delegation, and nothing else.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "@gate/node/setup";
import { expect, test } from "vitest";
import { gatedHermes, releaseOf } from "./support.js";

const NODE_PATH = "plugins/delegation-gate/node-path";

async function workAndDelegate(bench, launch = (prompt) => bench.headless(prompt)) {
  bench.write("gate.yaml", "unattended: allow\n");
  bench.write(join(bench.cwd, "notes.txt"), "the notes were read\n");
  const { model, rehearsal } = bench;
  await launch(
    model.parent(
      "Do both.",
      rehearsal.delegate([model.child("Audit the notes")]),
      [{ name: "read_file", input: { path: join(bench.cwd, "notes.txt") } }],
      [{ name: "delegate_task", input: { action: "list" } }],
      [{ name: "terminal", input: { command: "echo the shell ran" } }],
    ),
  );
  const [delegation, read, list, shell] = model.results();
  expect(shell).toContain("the shell ran");
  expect(read).toContain("the notes were read");
  expect(list).not.toContain("refused by gate");
  return delegation;
}

function pathWithoutNode(bench) {
  const folder = join(bench.userHome, "bin");
  mkdirSync(folder);
  const tools = [
    "bash",
    "sh",
    "cat",
    "sed",
    "head",
    "wc",
    "ls",
    "cut",
    "tr",
    "stat",
    "base64",
    "dirname",
    "mv",
    "rm",
    "mktemp",
  ];
  for (const tool of tools) symlinkSync(`/usr/bin/${tool}`, join(folder, tool));
  return folder;
}

test("a missing Node blocks", async () => {
  const bench = await gatedHermes();
  bench.write(NODE_PATH, "/nowhere/node\n");
  const launch = (prompt) => bench.headless(prompt, { PATH: pathWithoutNode(bench) });
  expect(await workAndDelegate(bench, launch)).toContain("Node.js was not found");
  expect(bench.model.started()).toEqual([]);
});

test("a Node that a version manager replaced is found again, and only the delegation starts it", async () => {
  const bench = await gatedHermes();
  bench.write(NODE_PATH, "/nowhere/node\n");
  const core = join(releaseOf(bench), "hook.cjs");
  const starts = join(bench.userHome, "starts");
  bench.write(
    core,
    `require("fs").appendFileSync(${JSON.stringify(starts)}, "x");${readFileSync(core, "utf8")}`,
  );
  await workAndDelegate(bench);
  expect(bench.model.started()).toHaveLength(1);
  // Once to decide, and once to record the child's tokens.
  await expect.poll(() => bench.events().map(({ type }) => type)).toEqual(["decision", "usage"]);
  expect(readFileSync(starts, "utf8")).toBe("xx");
});

test.each([
  ["crashes", "process.exit(7)", "its core crashed with exit status 7"],
  ["hangs", "for (;;);", "its core did not answer within 10 s"],
])("a core that %s blocks", async (_, source, cause) => {
  const bench = await gatedHermes();
  bench.write(join(releaseOf(bench), "hook.cjs"), source);
  expect(await workAndDelegate(bench)).toContain(cause);
  expect(bench.model.started()).toEqual([]);
});

test("a read-only ledger blocks", async () => {
  const bench = await gatedHermes();
  // A mount, because permissions do not stop root.
  const script = 'mount --bind -o ro "$1" "$1" && shift && exec "$@"';
  const launch = (prompt) =>
    runProgram(
      "unshare",
      [
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        join(bench.home, "gate"),
        bench.executable,
        "-z",
        prompt,
      ],
      bench,
    );
  expect(await workAndDelegate(bench, launch)).toContain("read-only file system");
  expect(bench.model.started()).toEqual([]);
});
