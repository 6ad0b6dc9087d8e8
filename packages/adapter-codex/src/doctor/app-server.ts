import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Env, shorten } from "@gate/core";

type Call = <Result>(method: string, params: object) => Promise<Result>;

const PATIENCE = 120_000;

/** Talks to `codex app-server`, which is how Codex's own terminal lists hooks and trusts them. */
export async function withAppServer<T>(
  executable: string,
  { env, cwd, flags = [] }: { env: Env; cwd: string; flags?: string[] },
  use: (call: Call) => Promise<T>,
): Promise<T> {
  const server = spawn(executable, [...flags, "app-server"], { env, cwd, timeout: PATIENCE });
  let complaint = "";
  const closed = new Promise((resolve) => server.on("close", resolve));
  server.on("error", ({ message }) => (complaint += message));
  server.stderr.on("data", (text) => (complaint += text));
  // A server that has gone is reported by the call that gets no reply.
  server.stdin.on("error", () => {});
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);

  const call: Call = async (method, params) => {
    send({ id: method, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, result, error } = line.value.startsWith("{") ? JSON.parse(line.value) : { id: undefined };
      if (id !== method) continue;
      if (error) throw new Error(`Codex refused ${method}: ${shorten(String(error.message), 300)}`);
      return result;
    }
    await closed;
    const lastWords = complaint.trim().split("\n").at(-1) || "it printed nothing";
    throw new Error(`codex app-server ended early: ${shorten(lastWords, 300)}`);
  };

  try {
    await call("initialize", { clientInfo: { name: "gate-doctor", version: "1" } });
    send({ method: "initialized" });
    return await use(call);
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await closed;
  }
}
