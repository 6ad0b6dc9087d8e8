// Makes one request each time that it is told to, and reports the verdict.
import { createGate } from "@gate/core";
import { openLedger } from "../dist/index.js";

process.on("message", ({ home, policy, session, count }) => {
  const request = { session, id: `${process.pid}`, route: "task", count, children: [] };
  process.send(createGate({ policy, store: openLedger(home) }).decide(request));
});
process.send("ready");
