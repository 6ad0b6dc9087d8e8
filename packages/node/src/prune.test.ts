import { existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ATTENDED, createGate, createMemoryStore, DAY } from "@gate/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { filesIn } from "../test/support.js";
import { listGrants } from "./grants.js";
import { notePath, openLedger } from "./ledger.js";
import { lineOf } from "./lines.js";
import { beginDay } from "./prune.js";

const START = Date.UTC(2020, 0, 1);
const AMPLE_SECONDS = 60;
let calls = 0;
const call = (session, count = 1) => ({ session, id: `${++calls}`, route: "task", count, children: [] });

function profile() {
  const home = scratch();
  const gateOn = (day, policy = {}) =>
    createGate({
      policy: { allowance: 9, ...policy },
      store: openLedger(home),
      now: () => START + day * DAY,
    });
  return {
    home,
    gateOn,
    /** Refusals, which go only to the log. */
    use(from, days) {
      for (let day = from; day < from + days; day++) gateOn(day).decide(call("refused", 99));
    },
    loggedDays: () => [...new Set([...openLedger(home).history()].map(({ at }) => (at - START) / DAY))],
    books: () => filesIn(home).filter((path) => /sessions.*jsonl$/.test(path)),
  };
}

const range = (from, length) => Array.from({ length }, (_, index) => from + index);
const backdate = (paths) => paths.map((path) => utimesSync(path, new Date(START), new Date(START)));

test("the log keeps the last 90 days that it was written on, however the clock jumps", () => {
  const { home, use, loggedDays } = profile();
  use(0, 50);
  use(9000, 1);
  use(50, 39);
  expect(loggedDays()).toEqual([...range(0, 89), 9000]);
  use(-9000, 1);
  use(89, 2);
  expect(loggedDays()).toEqual([-9000, ...range(3, 88), 9000]);
  use(91, 90);
  expect(loggedDays()).toEqual(range(91, 90));
  expect(statSync(join(home, "gate/days.jsonl")).size).toBeLessThan(2000);
});

test("an idle session goes with the log, unless it holds a grant, a lock or a child that still counts", () => {
  const { home, gateOn, use, books } = profile();
  const gate = gateOn(0);
  for (const session of ["idle", "revoked", "granted", "more", "touched"]) gate.decide(call(session));
  for (const session of ["revoked", "granted"]) gate.grant("session", session);
  gate.revoke("revoked");
  gate.grant(3, "more");
  gate.grant("always");
  gateOn(0, { mode: "block" }).decide(call("locked"));
  gateOn(0, { window: "365d" }).decide(call("long window"));
  backdate(books());
  gate.settle(call("touched"), "unused");
  const grants = listGrants(openLedger(home));

  use(5000, 1);
  use(1, 87);
  expect(books()).toHaveLength(7);
  use(88, 5);
  const counted = (session) => gateOn(0).standing(session).counted.ceiling;
  expect(["idle", "revoked", "touched", "long window"].map(counted)).toEqual([0, 0, 1, 1]);
  expect(books()).toHaveLength(5);
  expect(grants).toHaveLength(3);
  expect(listGrants(openLedger(home))).toEqual(grants);
  expect(gateOn(93).decide(call("locked")).reason).toBe("mode");
});

test("an adapter's old notes go with the log, and no name leads out of their folder", () => {
  const { home, use } = profile();
  const notes = ["../../old", "new"].map((name) => notePath(home, name));
  for (const path of notes) writeFileSync(path, "");
  backdate(notes.slice(0, 1));
  use(1, 91);
  expect(notes.map((path) => existsSync(path))).toEqual([false, true]);
  expect(notes.map((path) => join(path, ".."))).toEqual(Array(2).fill(join(home, "gate/notes")));
});

test("pruning runs once a day, stops when its time is up, and never blocks", () => {
  const { home, gateOn, use, books } = profile();
  gateOn(0).decide(call("idle"));
  use(1, 95);
  backdate(books());
  use(95, 1);
  beginDay(join(home, "gate"), "2020-04-05.jsonl", 0);
  expect(books()).toHaveLength(1);
  use(96, 1);
  expect(books()).toHaveLength(0);

  const broken = profile();
  mkdirSync(join(broken.home, "gate/days.jsonl"), { recursive: true });
  expect(broken.gateOn(0).decide(call("s")).kind).toBe("allow");
});

test("a shortened book gives the same standing as the whole one, then and later", () => {
  const step = fc.record({
    session: fc.constantFrom("a", "b"),
    count: fc.integer({ min: 1, max: 4 }),
    minutes: fc.constantFrom(0, 0, 1, 200),
    pick: fc.nat(),
    answer: fc.constantFrom("once", "once", "always", "deny", "silence", "revoke"),
  });
  const steps = fc.array(step, { maxLength: 12, size: "max" });
  const padding = lineOf({ type: "outcome", id: "x".repeat(300), outcome: "refused" }).repeat(1100);
  fc.assert(
    fc.property(steps, steps, (before, after) => {
      const home = scratch({
        "gate/format": "1",
        "gate/daily.jsonl": padding,
        "gate/profile.jsonl": padding,
      });
      // With today's log begun, only the call below prunes.
      mkdirSync(join(home, "gate/log"));
      for (const day of ["01", "02", "03", "04", "05"])
        writeFileSync(join(home, `gate/log/2020-01-${day}.jsonl`), "");
      let now = START;
      const gates = [openLedger(home), createMemoryStore()].map((store) =>
        createGate({ policy: { daily: 6, allowance: 1 }, store, now: () => now }),
      );
      const questions = [];
      const play = ({ session, count, minutes, pick, answer }) => {
        now += minutes * 60_000;
        const request = call(session, count);
        const [verdict, expected] = gates.map((gate) => gate.decide(request, ATTENDED));
        expect(verdict).toEqual(expected);
        if (verdict.kind === "ask") questions.push(verdict);
        const [question] = answer === "silence" ? [] : questions.splice(pick % (questions.length || 1), 1);
        for (const gate of gates) {
          gate.meter({ session, child: request.id, tokens: 100 * count });
          if (question) gate.answer(question, answer);
          if (answer === "revoke") gate.revoke();
        }
        expect(gates[0].standing(session)).toEqual(gates[1].standing(session));
      };
      before.forEach(play);
      beginDay(join(home, "gate"), "2020-01-01.jsonl", AMPLE_SECONDS);
      for (const name of ["daily", "profile"])
        expect(statSync(join(home, `gate/${name}.jsonl`), { throwIfNoEntry: false })?.size ?? 0).toBeLessThan(
          5000,
        );
      after.forEach(play);
    }),
    { seed: 1, numRuns: 80 },
  );
});
