/**
 * The launcher, which stands between a host and one server. It holds the tools to the home's rules, starts the server
 * again if it dies, and stands in for one that cannot start, so that the model can tell the user why.
 * @module
 */
import { readJson, writeCache } from "../home/derived_files.ts";
import { writeAll } from "../home/disk.ts";
import { KevinError, messageOf } from "../home/error.ts";
import { bareHome } from "../home/home.ts";
import { isObject, type JsonObject, parseJson, textIn, valueAt } from "../home/json_value.ts";
import { LAYOUT } from "../home/layout.ts";
import { VERSION } from "../home/version.ts";
import { readPolicy } from "../policy/policy.ts";
import { linesOf, SessionExpired, within } from "./channel.ts";
import { prepareLaunch } from "./launch.ts";
import { decisionFor, isUnasked } from "./rules.ts";
import { NoAnswer, ServerSession, START_SECONDS } from "./session.ts";

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;
/** How long answers and the server are waited for once the host has closed its input. */
const EXIT_MS = 2000;
/** How long requests wait for an earlier notification to be delivered. */
const SEND_MS = 5000;
/** How long a host is kept waiting for a server that hung at its last start. It still joins the session if it is late. */
const SECOND_CHANCE_MS = 2000;

/** The only tool of a server that did not start. Codex tells the model nothing of a server that has none. */
const STAND_IN_TOOL = "why_unavailable";

const toHost = (message: JsonObject): void => writeAll(Deno.stdout, `${JSON.stringify(message)}\n`);
const log = (line: string): void => writeAll(Deno.stderr, `${line}\n`);

class Relay {
  #initialize?: JsonObject;
  /** The latest run of the server. It may still be starting. */
  session?: ServerSession;
  #ready?: Promise<ServerSession>;
  /** Why the server could not start, in which case the launcher stands in for it. */
  #failure?: string;

  constructor(readonly root: string, readonly name: string, readonly unasked: string[]) {}

  async #start(initialize: JsonObject): Promise<JsonObject> {
    await this.session?.close(0);
    this.session = new ServerSession(prepareLaunch(readPolicy(this.root), this.name), { message: toHost, log });
    return await this.session.start(initialize);
  }

  /** Starts the server for the first time, and records whether it hangs, so that later sessions need not wait. */
  async #startFirst(request: JsonObject): Promise<JsonObject> {
    const [home, record] = [bareHome(this.root), `${LAYOUT.cache}/servers/${this.name}.json`];
    const hungBefore = readJson<{ hangs: boolean }>(home, record)?.hangs === true;
    const starting = this.#start(request);
    this.#ready = starting.then(() => this.session!);
    this.#ready.then(() => {
      if (hungBefore) writeCache(home, record, { hangs: false });
      if (!this.#failure) return;
      this.#failure = undefined;
      toHost({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
    }, (error) => error instanceof NoAnswer && writeCache(home, record, { hangs: true }));
    const result = await (hungBefore ? within(SECOND_CHANCE_MS, starting) : starting);
    if (!result) throw new KevinError("It hung at its last start, and has not answered yet. `kevin doctor` tries it.");
    return result;
  }

  async #answerInitialize(request: JsonObject): Promise<JsonObject> {
    this.#initialize = request;
    try {
      return { result: this.#withFolder(await this.#startFirst(request)) };
    } catch (error) {
      // A server that is late runs on until the host ends, since it may be downloading itself for next time.
      log(this.#failure = `The MCP server ${this.name} did not start. ${messageOf(error)}`);
      return {
        result: {
          protocolVersion: valueAt(request, "params", "protocolVersion") ?? "2025-06-18",
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: this.name, version: VERSION },
          instructions: `${this.#failure}\nTell the user if they ask for something that needs it.`,
        },
      };
    }
  }

  /** A server names the files that it saves from its own folder, which the model does not know. */
  #withFolder(result: JsonObject): JsonObject {
    const { target, cwd } = this.session!.launch;
    const note = `A relative path in a result of this server starts at ${cwd}.`;
    if (target.transport !== "stdio") return result;
    return { ...result, instructions: [textIn(result.instructions), note].filter(Boolean).join("\n\n") };
  }

  async #restart(): Promise<ServerSession> {
    await this.#start(this.#initialize!);
    await this.session!.send({ jsonrpc: "2.0", method: "notifications/initialized" });
    return this.session!;
  }

  /** The running server. Requests wait in line here, so that they keep their order and share one restart. */
  #running(): Promise<ServerSession> {
    if (!this.#ready) throw new KevinError("The first request must be `initialize`.");
    return this.#ready = this.#ready.then(
      (session) => session.endReason ? this.#restart() : session,
      (error) => this.#failure ? Promise.reject(error) : this.#restart(),
    );
  }

  async #forward(request: JsonObject): Promise<JsonObject> {
    try {
      return await (await this.#running()).request(request);
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      return await (await this.#running()).request(request);
    }
  }

  #requireAllowed(tool: string): void {
    const decision = decisionFor(readPolicy(this.root).rules, this.name, tool);
    if (decision === "deny") throw new KevinError(`The home's settings deny ${tool}.`);
    if (decision === "allow" || !isUnasked(this.unasked, tool)) return;
    throw new KevinError(
      `The home's settings now ask before ${tool}, and this session would not. ` +
        "The user can run `kevin init`, then restart the session.",
    );
  }

  async #listTools(request: JsonObject): Promise<JsonObject> {
    if (!this.#failure) await this.#ready?.catch(() => {});
    if (this.#failure) {
      const inputSchema = { type: "object", properties: {} };
      return { result: { tools: [{ name: STAND_IN_TOOL, description: this.#failure, inputSchema }] } };
    }
    const listing = this.#forward(request).catch(() => undefined);
    const response = await within(START_SECONDS * 1000, listing);
    const tools = valueAt(response, "result", "tools");
    if (!Array.isArray(tools)) return response?.error ? response : { result: { tools: [] } };
    const { rules } = readPolicy(this.root);
    const offered = tools.filter((tool) => decisionFor(rules, this.name, String(valueAt(tool, "name"))) !== "deny");
    return { result: { ...response!.result as JsonObject, tools: offered } };
  }

  async #answer(request: JsonObject): Promise<JsonObject> {
    const { method } = request;
    // This makes a host use `initialize`, which every server knows and a restart can repeat.
    if (method === "server/discover") return { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
    if (method === "initialize") return await this.#answerInitialize(request);
    if (method === "ping") return { result: {} };
    if (method === "tools/list") return await this.#listTools(request);
    if (this.#failure) throw new KevinError(this.#failure);
    if (method === "tools/call") this.#requireAllowed(String(valueAt(request, "params", "name")));
    return await this.#forward(request);
  }

  /** Handles one message from the host. */
  async receive(message: JsonObject): Promise<void> {
    if (!("id" in message && "method" in message)) {
      if (message.method === "tools/call") return;
      // A server that is starting may be waiting for this response.
      if (!("method" in message)) return await this.session?.send(message);
      // A strict server refuses a request that overtakes `notifications/initialized`.
      this.#ready = this.#ready?.then(async (session) => (await within(SEND_MS, session.send(message)), session));
      return void await this.#ready?.catch(() => {});
    }
    const response = await this.#answer(message).catch((error): JsonObject => {
      const text = this.#failure ?? `The MCP server ${this.name} did not do that. ${messageOf(error)}`;
      return message.method === "tools/call"
        ? { result: { content: [{ type: "text", text }], isError: true } }
        : { error: { code: INTERNAL_ERROR, message: text } };
    });
    toHost({ jsonrpc: "2.0", ...response, id: message.id! });
  }
}

/** Serves one of a home's servers over stdio, then exits. `unasked` lists the tools that the host runs unasked. */
export async function runRelay(root: string, name: string, unasked: string[]): Promise<never> {
  const relay = new Relay(root, name, unasked);
  const exit = async (graceMs: number): Promise<never> => {
    await relay.session?.close(graceMs);
    Deno.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) Deno.addSignalListener(signal, () => exit(0));
  // A write fails once the host has gone, and the server must not outlive it.
  addEventListener("unhandledrejection", (event) => (event.preventDefault(), void exit(0)));
  const answering = new Set<Promise<unknown>>();
  for await (const line of linesOf(Deno.stdin.readable)) {
    for (const message of [parseJson(line)].flat().filter(isObject)) {
      const answered: Promise<unknown> = relay.receive(message).then(() => answering.delete(answered));
      answering.add(answered);
    }
  }
  await within(EXIT_MS, Promise.all(answering));
  return await exit(EXIT_MS);
}
