import { join } from "node:path";
import { ATTENDED, createGate } from "@gate/core";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support.js";
import { openLedger } from "./ledger.js";
import { settleFromTranscript } from "./transcript.js";

test("the end of a long transcript settles the questions that it answers, and no other", () => {
  const answers = [
    { id: "yes", outcome: "started" },
    { id: "no", outcome: "refused" },
  ].map((answer) => JSON.stringify(answer));
  const home = scratch({ "chat.jsonl": ["x".repeat(3e6), ...answers, '{"id":"torn","outc'].join("\n") });
  const store = openLedger(home);
  for (const id of ["yes", "no", "torn"])
    createGate({ store }).decide({ session: "s", id, route: "task", count: 1, children: [] }, ATTENDED);

  const stillOpen = ["missing.jsonl", ".", "chat.jsonl"].map((name) => {
    const path = join(home, name);
    return settleFromTranscript({ home, session: "s", path }, (id, search) => search(`"${id}"`)[0]?.outcome);
  });
  expect(stillOpen).toEqual([3, 3, 1]);
  expect(store.read("session:s").claims.map(({ id, started }) => [id, started !== undefined])).toEqual([
    ["yes", true],
    ["torn", false],
  ]);
});
