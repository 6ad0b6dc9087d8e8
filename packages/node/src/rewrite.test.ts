import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { attempt } from "./cache-file.js";
import { appendLine, lineOf, readAll } from "./lines.js";
import { keepsWrite, rewrite } from "./rewrite.js";

function book() {
  const folder = scratch({ book: lineOf({ n: 1 }) });
  return { folder, path: join(folder, "book") };
}

test.each(["", lineOf({ n: 0 })])("an append cancels a rewrite to %j that has not seen it", (text) => {
  const { folder, path } = book();
  const revise = () => {
    appendLine(path, { n: 2 });
    return text;
  };
  expect(() => rewrite(path, revise)).toThrow("ENOENT");
  expect([...readAll(path)]).toEqual([{ n: 1 }, { n: 2 }]);
  expect(readdirSync(folder)).toEqual(["book"]);
});

test.each(["", lineOf({ n: 0 })])(
  "a writer that opened the file before a rewrite to %j writes again",
  (text) => {
    const { path } = book();
    const file = openSync(path, "a");
    onTestFinished(() => closeSync(file));
    expect(keepsWrite(path, file)).toBe(true);
    rewrite(path, () => text);
    writeFileSync(file, lineOf({ n: 2 }));
    expect(keepsWrite(path, file)).toBe(false);
  },
);

test("a file that is rewritten over and over loses nothing that other processes append", async () => {
  const { path } = book();
  const writers = ["a", "b", "c"].map((name) =>
    fork(new URL("../test/appender.js", import.meta.url), [path, name, "200"], { env: {}, execArgv: [] }),
  );
  let ended = null;
  Promise.all(writers.map((writer) => once(writer, "exit"))).then((exits) => {
    ended = exits.map(([status]) => status);
  });
  const distinct = () => new Set([...readAll(path)].map(lineOf));
  const rewritten = new Set();
  while (!ended) {
    if (attempt(() => rewrite(path, () => [...distinct()].join("")))) rewritten.add(distinct().size);
    await breathe();
  }
  expect(ended).toEqual([0, 0, 0]);
  expect(distinct().size).toBe(601);
  // Some rewrites came between the first append and the last.
  expect(rewritten.size).toBeGreaterThan(2);
});
