import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { MODE_VARIABLE } from "@gate/core";
import { conformance } from "@gate/harness/testing";
import { afterAll } from "vitest";
import { configure, OPENCLAW, runtime, sharedGateway } from "./support.js";

// A gateway takes half a minute of CPU to start. Cases that differ only in the files that gate reads at each
// call therefore share one, which is pointed at the case's policy, ledger and model.
let modelUrl = "";
const relay = createServer((incoming, outgoing) => {
  const { url, method, headers } = incoming;
  const upstream = request(modelUrl + url, { method, headers }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
  );
  incoming.pipe(upstream.on("error", () => outgoing.destroy()));
});
afterAll(() => void relay.close());

const shared = sharedGateway(async (profile) => {
  await once(relay.listen(0, "127.0.0.1"), "listening");
  configure(profile, {
    models: { providers: { gate: { baseUrl: `http://127.0.0.1:${relay.address().port}/v1` } } },
  });
});

function link(target, path) {
  rmSync(path, { force: true, recursive: true });
  symlinkSync(target, path);
}

async function rehearse(target, stage, copy) {
  const rehearsal = await runtime.rehearse(target, stage, copy);
  const isProof = existsSync(target.home);
  if (isProof) return rehearsal;
  const { home } = rehearsal;
  return {
    ...rehearsal,
    async serve(launch, run) {
      const differs = launch.env[MODE_VARIABLE] || !existsSync(join(home, "extensions/delegation-gate"));
      if (differs) return rehearsal.serve(launch, run);

      modelUrl = stage.modelUrl;
      mkdirSync(join(home, "gate"), { recursive: true });
      for (const name of ["gate", "gate.yaml"]) link(join(home, name), join(shared.home, name));
      for (const name of [".gate.yaml", "../.gate.yaml"])
        link(join(launch.cwd, name), join(shared.cwd, name));
      // The client finds its gateway by these.
      for (const name of ["OPENCLAW_GATEWAY_PORT", "OPENCLAW_GATEWAY_TOKEN"])
        launch.env[name] = shared.env[name];
      const finished = await run();
      await shared.gateway.settled();
      return finished;
    },
  };
}

conformance({ ...runtime, rehearse }, OPENCLAW);
