import { readSync, writeSync } from "node:fs";
import { failure, type Host } from "@gate/core";
import { respond } from "./respond.js";

const LARGEST_EVENT = 4 * 1024 * 1024;
// Each value takes far more memory than its text. Those in strings count too, since some are parsed in turn.
const MOST_PARTS = 200_000;
const DEADLINE = 8000;

/**
 * The whole life of a hook process: one JSON event in, one JSON reply out, and exit status 0. Whatever goes
 * wrong, the reply is the host's own form of a block. A reply of `undefined` prints nothing, and a string,
 * which is for a wrapper script to read, is printed as it is.
 */
export function runHook(host: Host<object | string | undefined>): void {
  const finish = (reply: object | string | undefined) => {
    if (reply) writeAll(typeof reply === "string" ? reply : stringify(reply));
    process.exit(0);
  };
  const fail = (error: unknown) => finish(host.reply(failure(error), { warnings: [] }));

  process.on("uncaughtException", fail);
  setTimeout(fail, DEADLINE, `it took more than ${DEADLINE / 1000} s`);
  try {
    respond(host, readEvent()).then(finish).catch(fail);
  } catch (error) {
    fail(error);
  }
}

/** Reads the JSON on standard input. Descriptors, because `process.stdin` takes milliseconds to set up. */
export function readEvent(): unknown {
  const buffer = Buffer.allocUnsafe(LARGEST_EVENT + 1);
  let length = 0;
  // An event that is too large is still read to its end. A host may take a broken pipe for no objection.
  for (let read = -1; read !== 0; length += read) {
    const offset = length > LARGEST_EVENT ? 0 : length;
    read = patiently(() => readSync(0, buffer, offset, buffer.length - offset, null));
  }
  if (length > LARGEST_EVENT) throw new Error("the event is larger than the limit of 4 MB");
  if (length > MOST_PARTS && countParts(buffer.subarray(0, length)) > MOST_PARTS)
    throw new Error("the event has more than the limit of 200,000 commas and opening brackets");
  try {
    return JSON.parse(buffer.toString("utf8", 0, length));
  } catch {
    // The parser's own message would quote the model's text.
    throw new Error("the event is not valid JSON");
  }
}

function countParts(bytes: Buffer): number {
  let parts = 0;
  for (const mark of ",[{") {
    for (let at = bytes.indexOf(mark); at >= 0 && parts <= MOST_PARTS; at = bytes.indexOf(mark, at + 1))
      parts++;
  }
  return parts;
}

function stringify(reply: object): string {
  try {
    return JSON.stringify(reply);
  } catch {
    // Some replies hand the model's arguments back.
    throw new Error("the event is nested too deeply");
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
