/** A two-way stream of JSON-RPC messages to a server, whatever carries it. @module */
import { KevinError } from "../home/error.ts";
import type { JsonObject } from "../home/json_value.ts";

/** The longest message, in characters. */
const MAX_LINE_LENGTH = 64 * 1024 * 1024;

/** How the reason starts when a server turns the request away for its credentials. */
export const UNAUTHORIZED = "It wants a key or a sign-in";

/** The error for a message that was not handled, because the server has forgotten the session. */
export class SessionExpired extends KevinError {}

/** Receives what a server sends. Nothing that it is given has been redacted. */
export interface Listener {
  message(message: JsonObject): void;
  /** A line that is not a message, such as one on standard error. */
  log(line: string): void;
  /** The server has gone. `reason` is a sentence. */
  closed(reason: string): void;
}

/** An open channel. */
export interface Channel {
  /** Rejects if the message could not be delivered. */
  send(message: JsonObject): Promise<void>;
  /** Ends the server, and gives it `graceMs` to end by itself. */
  close(graceMs: number): Promise<void>;
}

/** The lines of a stream. Throws at one that is too long. */
export async function* linesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  let line = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const [first, ...rest] = chunk.split("\n");
    line += first;
    for (const part of rest) {
      yield line;
      line = part;
    }
    if (line.length > MAX_LINE_LENGTH) throw new KevinError(`A message has over ${MAX_LINE_LENGTH} characters.`);
  }
  if (line !== "") yield line;
}

/** Waits for a promise for up to `ms`, and gives `undefined` after that. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), ms);
  return await Promise.race([promise, late.promise]).finally(() => clearTimeout(timer));
}
