// Children run only in a gateway, so a rehearsal starts one of its own, on loopback.
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Machine, shorten } from "@gate/core";
import { at } from "../values.js";

interface Gateway {
  /** Resolves once no session is running. */
  settled(): Promise<void>;
  stop(): Promise<void>;
}

const PATIENCE = 240_000;
const LIST_SESSIONS = { tool: "sessions_list", args: {}, sessionKey: "agent:main:main" };

/** The port and the token are those that `env` gives the gateway and its clients. */
export async function startGateway(
  executable: string,
  { env, cwd }: Pick<Machine, "env" | "cwd">,
): Promise<Gateway> {
  const grouped = process.platform !== "win32";
  const child = spawn(executable, ["gateway", "run"], { env, cwd, detached: grouped });
  await once(child, "spawn");
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-1000);
    });
  const running = () => child.exitCode === null && child.signalCode === null;
  // The whole group, because the launcher may have started the real gateway as its own child.
  const kill = () => child.pid && running() && process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
  // First in line, so that nothing writes to the stage while it is removed.
  process.prependListener("exit", kill);

  const request = (path: string, body?: object) =>
    fetch(`http://127.0.0.1:${env.OPENCLAW_GATEWAY_PORT}${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${env.OPENCLAW_GATEWAY_TOKEN}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE),
    });
  const until = async (what: string, holds: () => Promise<boolean>) => {
    for (const giveUp = Date.now() + PATIENCE; running() && Date.now() < giveUp; await sleep(300))
      if (await holds().catch(() => false)) return;
    throw new Error(`the throwaway OpenClaw gateway did not ${what}: ${shorten(output.slice(-400), 400)}`);
  };

  const gateway: Gateway = {
    settled: () =>
      until("finish", async () => {
        const response = await request("/tools/invoke", LIST_SESSIONS);
        const sessions = at(await response.json(), "result", "details", "sessions");
        return Array.isArray(sessions) && !sessions.some(({ status }) => /running|queued/.test(status));
      }),
    async stop() {
      process.off("exit", kill);
      kill();
      await exited;
    },
  };
  try {
    await until("start", async () => at(await (await request("/readyz")).json(), "ready") === true);
    return gateway;
  } catch (error) {
    await gateway.stop();
    throw error;
  }
}

/** From below the range that the system hands out, so that it is still free when the gateway wants it. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return port;
  } catch (error) {
    if (Object(error).code !== "EADDRINUSE") throw error;
    return freePort();
  }
}
