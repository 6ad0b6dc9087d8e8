import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { blankTarget, createStage, startModel } from "@gate/harness";
import { openLedger } from "@gate/node";
import merge from "deepmerge";
import { afterAll, beforeAll, vi } from "vitest";
import WebSocket from "ws";
import { pinned } from "../../../test/support.js";
import { startGateway } from "../dist/doctor/gateway.js";
import { runtime as built } from "../dist/doctor.js";

export const OPENCLAW = pinned("openclaw-2026.9.6", "node_modules/.bin/openclaw");
export const OPENCLAW_WITHOUT_APPROVAL = pinned("openclaw-2026.3.24", "node_modules/.bin/openclaw");

const NODE = dirname(pinned("node-24", "bin/node"));
// Every stage inherits this PATH, on which OpenClaw's launcher looks for Node.
process.env.PATH = [NODE, process.env.PATH].join(delimiter);

export const pathWith = (executable) => [dirname(executable), NODE, "/usr/bin", "/bin"].join(delimiter);

/** The built adapter. Its rehearsals share compiled code, since OpenClaw is slow to start. */
export const runtime = {
  ...built,
  async rehearse(target, stage, copy) {
    const rehearsal = await built.rehearse(target, stage, copy);
    const NODE_COMPILE_CACHE = join(dirname(target.executable), "..", ".cache");
    return { ...rehearsal, env: { ...rehearsal.env, NODE_COMPILE_CACHE } };
  },
};

export const viaSearch = (id, args) => ({ name: "tool_call", input: { id, args } });

export function configure({ home }, settings) {
  const path = join(home, "openclaw.json");
  writeFileSync(path, JSON.stringify(merge(JSON.parse(readFileSync(path, "utf8")), settings), null, 2));
}

/** One gateway for all the tests of a file, on a fresh profile with the gate installed. */
export function sharedGateway(prepare = async (_profile) => {}) {
  const profile = {};
  const cleanUps = [];
  beforeAll(async () => {
    const model = await startModel();
    const stage = createStage({ env: process.env, cwd: process.cwd(), userHome: homedir() }, model.url);
    cleanUps.push(model.stop, stage.dispose);
    const blank = blankTarget(stage, {
      executable: OPENCLAW,
      version: await runtime.version(OPENCLAW, stage),
    });
    const rehearsal = await runtime.rehearse(blank, stage, "control");
    model.ignore(rehearsal.aside);
    Object.assign(profile, blank, {
      model,
      rehearsal,
      home: rehearsal.home,
      env: { ...stage.env, ...rehearsal.env },
      events: () => [...openLedger(rehearsal.home).history()],
    });
    for (const change of await runtime.install(profile)) await change.apply();
    await prepare(profile);
    profile.gateway = await startGateway(OPENCLAW, profile);
    cleanUps.push(profile.gateway.stop);
    profile.client = await connect(profile);
    cleanUps.push(profile.client.close);
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  return profile;
}

/** A client with an operator's rights, such as the terminal and the web interface are. */
export async function connect({ env }) {
  const socket = new WebSocket(`ws://127.0.0.1:${env.OPENCLAW_GATEWAY_PORT}`);
  const frames = [];
  socket.on("message", (data) => frames.push(JSON.parse(data)));
  await once(socket, "message");
  const call = async (method, params) => {
    const id = randomUUID();
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    const { ok, payload, error } = await eventually(() => frames.find((frame) => frame.id === id));
    if (!ok) throw new Error(`${method}: ${error.message}`);
    return payload;
  };
  await call("connect", {
    minProtocol: 4,
    maxProtocol: 4,
    client: { id: "gateway-client", mode: "backend", version: "1", platform: process.platform },
    caps: ["approvals"],
    role: "operator",
    scopes: ["operator.admin", "operator.approvals"],
    auth: { token: env.OPENCLAW_GATEWAY_TOKEN },
  });
  const events = (name) => frames.filter(({ event }) => event === name).map(({ payload }) => payload);
  return { call, events, close: () => socket.terminate() };
}

/** Waits for something to turn up, with the patience that a loaded machine needs. */
export function eventually(find) {
  return vi.waitUntil(find, { timeout: 240_000, interval: 50 });
}
