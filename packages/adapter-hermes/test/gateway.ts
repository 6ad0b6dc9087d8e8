// A real Hermes gateway, and the clients that people reach it with.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";

export const API_KEY = "made-up-key-0123456789abcdef0123456789";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Starts the gateway with its HTTP API. */
export async function startGateway(bench, env = {}) {
  const probe = createServer();
  const port = await listen(probe);
  probe.close();
  const api = { API_SERVER_ENABLED: "true", API_SERVER_KEY: API_KEY, API_SERVER_PORT: String(port) };
  // In the file, because a shared gateway reads each profile's settings from nowhere else.
  appendFileSync(
    join(bench.home, ".env"),
    Object.entries({ ...api, ...env })
      .map(([name, value]) => `${name}="${value}"\n`)
      .join(""),
  );
  const terminal = bench.terminal(["gateway", "run"]);
  const request = (path, body) =>
    fetch(`http://127.0.0.1:${port}${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
  await expect
    .poll(() =>
      request("/health").then(
        ({ ok }) => ok,
        () => terminal.screen(),
      ),
    )
    .toBe(true);

  return {
    /** Runs one turn, gives `choice` if it asks, and returns the questions that it asked. */
    async run(input, { profile, choice = "deny" } = {}) {
      const runs = `${profile ? `/p/${profile}` : ""}/v1/runs`;
      const started = await (await request(runs, { input })).json();
      expect(started).toHaveProperty("run_id");
      const questions = [];
      for await (const chunk of (await request(`${runs}/${started.run_id}/events`)).body.pipeThrough(
        new TextDecoderStream(),
      )) {
        for (const [, data] of chunk.matchAll(/^data: (.*"approval\.request".*)$/gm)) {
          questions.push(JSON.parse(data).description);
          await request(`${runs}/${started.run_id}/approval`, { choice });
        }
      }
      return questions;
    },
  };
}

/** Just enough of an IRC server on loopback for people to message the gateway. */
export async function startChatServer() {
  const heard = [];
  let bot = null;
  const server = createServer((socket) => {
    socket.on("error", () => {});
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => {
        if (line.startsWith("USER ")) socket.write(":local 001 hermes :Welcome\r\n");
        if (line.startsWith("JOIN ")) bot = socket;
        heard.push(line);
      });
  });
  const port = await listen(server);
  onTestFinished(() => void server.close());
  return {
    env: {
      IRC_SERVER: "127.0.0.1",
      IRC_PORT: String(port),
      IRC_USE_TLS: "false",
      IRC_NICKNAME: "hermes",
      IRC_CHANNEL: "#work",
      IRC_ALLOW_ALL_USERS: "true",
    },
    /** Sends a direct message, and waits for a reply that contains `reply`. */
    async say(nick, text, reply) {
      await expect.poll(() => bot).not.toBeNull();
      heard.length = 0;
      bot.write(`:${nick}!${nick}@local PRIVMSG hermes :${text}\r\n`);
      await expect.poll(() => heard.join("\n")).toContain(reply);
    },
  };
}
