import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createGate, DAY } from "@gate/core";
import fnv1a from "@sindresorhus/fnv1a";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { copyOf, filesIn } from "../test/support.js";
import { listGrants } from "./grants.js";
import { openLedger } from "./ledger.js";

let calls = 0;
const gateIn = (home) =>
  createGate({ policy: { unattended: "allow", ceiling: "off" }, store: openLedger(home) });
const start = (home, session = "s") =>
  gateIn(home).decide({ session, id: `${++calls}`, route: "task", count: 1, children: [{ goal: "é" }] });
const counted = (home) => gateIn(home).standing("s").counted.ceiling;
// The book of the session "s".
const sessionBook = (home) =>
  join(home, "gate/sessions", `${fnv1a("session:s", { size: 128 }).toString(16)}.jsonl`);

test("a writer killed at any byte loses no earlier record and spoils no later one", () => {
  const home = scratch();
  start(home);
  start(home);
  const book = readFileSync(sessionBook(home), "utf8");
  for (let length = 0; length <= book.length; length++) {
    const cut = copyOf(home);
    truncateSync(sessionBook(cut), length);
    const whole = book.slice(0, length).split("}").length - 1;
    expect(start(cut).kind).toBe("allow");
    expect(counted(cut)).toBe(whole + 1);
  }
});

test("a ledger with any of its files cut at any byte still opens, and gains no grant", () => {
  const home = scratch();
  for (let call = 0; call < 130; call++) start(home);
  gateIn(home).grant(2, "other");
  gateIn(home).meter({ session: "s", child: "é", tokens: 5 });
  const names = filesIn(home).flatMap((path) => (statSync(path).isFile() ? path.slice(home.length) : []));
  expect(names.filter((name) => name.endsWith(".tally"))).toHaveLength(1);
  const cut = fc.tuple(fc.constantFrom(...names), fc.nat());
  fc.assert(
    fc.property(fc.array(cut, { minLength: 1, maxLength: 4 }), (cuts) => {
      const copy = copyOf(home);
      for (const [name, byte] of cuts) truncateSync(copy + name, byte % (statSync(copy + name).size + 1));
      const whole = readFileSync(sessionBook(copy), "utf8").split("}").length - 1;
      expect(start(copy).kind).toBe("allow");
      expect(counted(copy)).toBe(whole + 1);
      expect([...openLedger(copy).history()].at(-1).id).toBe(`${calls}`);
      expect(listGrants(openLedger(copy)).filter(({ grant }) => grant !== 2)).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a clock that jumps forward and back again forgets no child and loses no record", () => {
  const home = scratch();
  const now = Date.now();
  const decide = (at, session, count) =>
    createGate({
      policy: { unattended: "allow", ceiling: 5, daily: 6 },
      store: openLedger(home),
      now: () => at,
    }).decide({ session, id: `${++calls}`, route: "task", count, children: [] });
  expect(decide(now, "s", 4).kind).toBe("allow");
  expect(decide(now + 400 * DAY, "s", 1).kind).toBe("allow");
  expect(decide(now, "s", 1).reason).toBe("ceiling");
  expect(decide(now, "other", 2).reason).toBe("daily");
  expect([...openLedger(home).history()]).toHaveLength(4);
});

test("a book forgets old claims, even behind one that is dated far ahead", () => {
  const store = openLedger(scratch());
  for (const day of [9000, ...Array(100).keys()]) {
    const gate = createGate({ policy: { allowance: 9 }, store, now: () => day * DAY });
    gate.decide({ session: "s", id: `${day}`, route: "task", count: 1, children: [] });
  }
  expect(store.read("session:s").claims).toHaveLength(25);
});

test("a log cut short keeps its other records", () => {
  const home = scratch();
  start(home);
  start(home);
  const log = filesIn(home).find((path) => /log.*jsonl$/.test(path));
  truncateSync(log, statSync(log).size - 9);
  start(home);
  expect([...openLedger(home).history()].map(({ id }) => Number(id))).toEqual([calls - 2, calls]);
});

test("a checkpoint is only a cache", () => {
  const home = scratch();
  for (let call = 0; call < 200; call++) start(home);
  const checkpoint = `${sessionBook(home)}.tally`;
  expect(JSON.parse(readFileSync(checkpoint, "utf8")).tally.claims.length).toBeGreaterThan(50);
  expect(counted(copyOf(home))).toBe(200);
  writeFileSync(checkpoint, '{"file":"');
  expect(counted(copyOf(home))).toBe(200);
  rmSync(sessionBook(home));
  start(home);
  expect(counted(home)).toBe(1);
});

test("the state is owner-only, and no session id leads out of it", () => {
  const folder = scratch();
  const home = join(folder, "a/b/home");
  mkdirSync(home, { recursive: true });
  for (const session of ["../../x", "/etc/x", "..\\..\\x", "CON", "a\0b", "X", "x"])
    expect(start(home, session).kind).toBe("allow");
  const created = filesIn(folder).filter((path) => !home.startsWith(path));
  expect(created.filter((path) => !path.startsWith(join(home, "gate")))).toEqual([]);
  expect(created.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  expect(readdirSync(join(home, "gate/sessions"))).toHaveLength(7);
});

test("a full disk blocks with the cause, and loses nothing", () => {
  const home = scratch();
  start(home);
  rmSync(join(home, "gate/daily.jsonl"));
  symlinkSync("/dev/full", join(home, "gate/daily.jsonl"));
  expect(start(home)).toMatchObject({ kind: "block", message: expect.stringContaining("no space left") });
  expect(counted(home)).toBe(1);
});

test("a ledger in format 1 opens whole", () => {
  const ledger = openLedger(copyOf(new URL("../test/format-1", import.meta.url)));
  const at = Date.UTC(2027, 0, 2);
  expect(listGrants(ledger)).toEqual([
    { grant: "always", at },
    { grant: 3, session: "chat", at },
  ]);
  const gate = createGate({ store: ledger, policy: { daily: 9 }, now: () => at });
  expect(gate.standing("chat").counted).toEqual({ ceiling: 3, daily: 3 });
  expect(gate.standing("cron").locked).toBe(true);
  expect([...ledger.history()].map(({ type }) => type)).toEqual([
    "decision",
    "outcome",
    "grant",
    "decision",
    "decision",
    "grant",
  ]);
});
