import { readSync, writeSync } from "node:fs";
import { failure, type Host } from "@gate/core";
import { respond } from "./respond.js";

const LARGEST_EVENT = 4 * 1024 * 1024;
const DEADLINE = 8000;

/**
 * The whole life of a hook process: one JSON event in, one JSON reply out, and exit status 0. Whatever goes
 * wrong, the reply is the host's own form of a block. A reply of `undefined` prints nothing, and a string,
 * which is for a wrapper script to read, is printed as it is.
 */
export function runHook(host: Host<object | string | undefined>): void {
  const finish = (reply: object | string | undefined) => {
    if (reply) writeAll(typeof reply === "string" ? reply : JSON.stringify(reply));
    process.exit(0);
  };
  const fail = (error: unknown) => finish(host.reply(failure(error), { warnings: [] }));

  process.on("uncaughtException", fail);
  setTimeout(fail, DEADLINE, `it took more than ${DEADLINE / 1000} s`);
  try {
    respond(host, readEvent()).then(finish, fail);
  } catch (error) {
    fail(error);
  }
}

/** Reads the JSON on standard input. Descriptors, because `process.stdin` takes milliseconds to set up. */
export function readEvent(): unknown {
  const buffer = Buffer.allocUnsafe(LARGEST_EVENT + 1);
  let length = 0;
  for (let read = -1; read !== 0; length += read) {
    if (length > LARGEST_EVENT) throw new Error("the event is larger than the limit of 4 MB");
    read = patiently(() => readSync(0, buffer, length, buffer.length - length, null));
  }
  try {
    return JSON.parse(buffer.toString("utf8", 0, length));
  } catch {
    // The parser's own message would quote the model's text.
    throw new Error("the event is not valid JSON");
  }
}

function writeAll(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += patiently(() => writeSync(1, bytes, written));
}

/** A host may hand over a non-blocking pipe, and Windows reports the end of a pipe as an error. */
function patiently(transfer: () => number): number {
  for (const giveUp = Date.now() + DEADLINE; ; ) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN" || Date.now() > giveUp) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
