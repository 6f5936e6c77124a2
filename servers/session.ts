/** One run of a server, from its start to its end. No key gets out of it. @module */
import { KevinError, messageOf } from "../home/error.ts";
import { isObject, type Json, type JsonObject, textIn, valueAt } from "../home/json_value.ts";
import { clip, counted, oneLine } from "../home/text.ts";
import { type Channel, type Listener, SessionExpired, within } from "./channel.ts";
import type { Launch } from "./launch.ts";
import { openLocal } from "./local_channel.ts";
import { scrubMessage, scrubText } from "./scrub.ts";

/** How long a server has to answer the requests with which a host starts it. Hosts give up after 30 seconds. */
export const START_SECONDS = 25;

const QUOTED_LINES = 8;

/** The error for a request that the server has not answered in time. */
export class NoAnswer extends KevinError {}

/** Receives what a server sends of its own accord, redacted. */
export type Observer = Pick<Listener, "message" | "log">;

/** A running server. */
export class ServerSession {
  /** Why the server has gone, once it has. */
  endReason?: string;
  #channel?: Channel;
  #isClosed = false;
  readonly #pending = new Map<Json | undefined, PromiseWithResolvers<JsonObject>>();
  readonly #lastLines: string[] = [];

  constructor(readonly launch: Launch, readonly observer: Observer) {}

  /** Starts the server and sends it an `initialize` request. Returns the result. Close it even if this throws. */
  async start(initialize: JsonObject, seconds: number = START_SECONDS): Promise<JsonObject> {
    const { target, cwd } = this.launch;
    const listener: Listener = {
      message: (message) => this.#receive(message),
      log: (line) => this.#log(line),
      closed: (reason) => this.#end(reason),
    };
    try {
      this.#channel = target.transport === "stdio"
        ? openLocal(target.command, target.env, cwd, listener)
        : (await import("./remote_channel.ts")).openRemote(target, listener);
    } catch (error) {
      throw new KevinError(this.#explain(messageOf(error)));
    }
    return await this.result(initialize, seconds);
  }

  /** Sends a request, and returns its response. Rejects if the server goes first. */
  request(message: JsonObject): Promise<JsonObject> {
    if (this.endReason) return Promise.reject(new KevinError(this.endReason));
    const response = Promise.withResolvers<JsonObject>();
    this.#pending.set(message.id, response);
    this.#channel!.send(message).catch((error) => {
      this.#pending.delete(message.id);
      if (!(error instanceof SessionExpired)) return response.reject(new KevinError(this.#explain(messageOf(error))));
      response.reject(error);
      this.#end(error.message);
    });
    return response.promise;
  }

  /** Sends a request, and returns its result. Throws if the response is an error, or is late. */
  async result(message: JsonObject, seconds: number): Promise<JsonObject> {
    const response = await within(seconds * 1000, this.request(message));
    if (!response) throw new NoAnswer(this.#explain(`It did not answer in ${counted(seconds, "second")}.`));
    if (isObject(response.result)) return response.result;
    const refusal = textIn(valueAt(response, "error", "message")) ?? "it gave no result";
    throw new KevinError(this.#explain(`${message.method} failed: ${refusal}.`));
  }

  /** Sends a notification or a response. */
  async send(message: JsonObject): Promise<void> {
    if (!this.endReason) await this.#channel?.send(message).catch((error) => this.#log(messageOf(error)));
  }

  /** Ends the server, and gives it `graceMs` to end by itself. */
  async close(graceMs: number): Promise<void> {
    // Once it has ended, its process id may be another program's.
    if (this.#isClosed) return;
    await this.#channel?.close(graceMs);
    this.#isClosed = true;
  }

  #receive(raw: JsonObject): void {
    const message = scrubMessage(raw, this.launch.secrets);
    if ("method" in message) return this.observer.message(message);
    this.#pending.get(message.id)?.resolve(message);
    this.#pending.delete(message.id);
  }

  #log(raw: string): void {
    const line = scrubText(raw, this.launch.secrets);
    if (line.trim() === "") return;
    this.observer.log(line);
    // The frames of a stack trace would push out its message.
    if (!/^\s+at /.test(line)) this.#lastLines.push(clip(oneLine(line), 200));
    if (this.#lastLines.length > QUOTED_LINES) this.#lastLines.shift();
  }

  #explain(reason: string): string {
    const quoted = this.#lastLines.length > 0 && `Its last words: ${this.#lastLines.join(" | ")}`;
    const cause = clip(oneLine(scrubText(reason, this.launch.secrets)), 500);
    return [cause, this.launch.warning, quoted].filter(Boolean).join(" ");
  }

  #end(reason: string): void {
    if (this.endReason) return;
    this.endReason = this.#explain(reason);
    for (const { reject } of this.#pending.values()) reject(new KevinError(this.endReason));
    this.#pending.clear();
    void this.close(0);
  }
}
