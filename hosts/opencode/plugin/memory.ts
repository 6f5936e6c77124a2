/** Runs the hooks that brief a session, add memory to a prompt and capture turns, and those of the packs. @module */
import process from "node:process";
import type { JsonObject } from "../../../home/json_value.ts";
import type { HookEvent } from "../../hooks.ts";
import { SERVER } from "../../server_name.ts";
import type { Kevin } from "./kevin.ts";
import { CALL_FIELD } from "./names.ts";
import type { Call, Host, Part } from "./opencode.ts";
import type { PluginSettings } from "./settings.ts";

const BANNER_MS = 8000;
/** `opencode run` has no interface to show a banner in. */
const IS_HEADLESS = process.argv.includes("run");

/** What the plugin knows of a session that has had a prompt. */
interface Session {
  id: string;
  /** The session that started it, if it is a subagent's. */
  parent?: string;
  /** The id of its last prompt. */
  turn?: string;
  /** What session start gave. OpenCode stores none of it, so it goes with every request. */
  context?: Promise<string>;
}

/** The memory of the sessions in one launch folder. None of its methods fails: a session goes on without memory. */
export class Memory {
  readonly #sessions = new Map<string, Promise<Session>>();
  /** The sessions that have had a prompt since they were last captured. */
  readonly #uncaptured = new Set<string>();
  /** The work that events have started, in order. OpenCode waits for none of it. */
  #background: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly kevin: Kevin,
    private readonly packHooks: NonNullable<PluginSettings["packHooks"]> = [],
  ) {}

  #run(hook: string, payload: object): Promise<JsonObject> {
    return this.kevin.run(hook, payload).catch((error) => ({ banner: `Kevin's ${hook} failed. ${error.message}` }));
  }

  #show({ banner }: JsonObject): void {
    if (typeof banner !== "string" || banner === "") return;
    this.host.client.tui.showToast({ body: { message: banner, variant: "info", duration: BANNER_MS } }).catch(() => {});
  }

  async #runPackHooks(event: HookEvent, payload: object, tool?: string): Promise<void> {
    for (const hook of this.packHooks.filter((hook) => hook.event === event && hook.tool === tool)) {
      await this.#run(hook.command, { event, ...payload });
    }
  }

  async #start(session: string, origin: object): Promise<string> {
    await this.#background;
    const reply = await this.#run("session-start", { session, ...origin, isHeadless: IS_HEADLESS });
    this.#show(reply);
    return String(reply.context ?? "");
  }

  /** OpenCode has no event for a resume. A fork has messages that are older than itself. */
  async #open(id: string): Promise<Session> {
    const { session } = this.host.client;
    const [{ data: info }, { data: messages }] = await Promise.all([
      session.get({ path: { id } }),
      session.messages({ path: { id }, query: { limit: 1 } }),
    ]).catch(() => [{ data: undefined }, { data: undefined }]);
    if (info?.parentID) return { id, parent: info.parentID };
    const last = messages?.at(-1)?.info.time.created;
    const isFork = last !== undefined && last < info!.time.created;
    const origin = isFork ? { forkedAfter: last } : { isResumed: last !== undefined };
    await this.#runPackHooks("session start", { session: id, ...origin });
    return { id, context: this.#start(id, origin) };
  }

  #session(id: string): Promise<Session> {
    if (!this.#sessions.has(id)) this.#sessions.set(id, this.#open(id));
    return this.#sessions.get(id)!;
  }

  /** The context for a request to the model. A subagent has none. */
  async context(id: string): Promise<string | undefined> {
    const session = await this.#session(id);
    return session.parent ? undefined : await (session.context ??= this.#start(id, {}));
  }

  /** Adds to a prompt what memory has on it, as a part that the screen does not show. */
  async onPrompt(id: string, messageID: string, parts: Part[]): Promise<void> {
    const session = await this.#session(id);
    const prompt = parts.flatMap(({ type, synthetic, text }) => type === "text" && !synthetic ? [text] : []).join(
      "\n\n",
    );
    if (session.parent || prompt === "") return;
    session.turn = messageID;
    this.#uncaptured.add(id);
    await this.context(id);
    const { context } = await this.#run("prompt-context", { session: id, prompt });
    // Parts are read in the order of their ids.
    const last = parts.map((part) => part.id).sort().at(-1);
    if (typeof context !== "string") return;
    parts.push({ id: `${last}k`, sessionID: id, messageID, type: "text", synthetic: true, text: context });
  }

  /** Runs the packs' hooks for one of Kevin's tools, and gives the server the id that they were given. */
  async beforeTool({ tool, sessionID, callID }: Call, args: JsonObject): Promise<void> {
    const own = this.packHooks.find((hook) => hook.tool && `${SERVER}_${hook.tool}` === tool)?.tool;
    if (!own) return;
    const { parent } = await this.#session(sessionID);
    const { id, turn } = await this.#session(parent ?? sessionID);
    await this.#runPackHooks("before tool", { session: id, turn, agent: parent && sessionID, call: callID }, own);
    args._meta = { [CALL_FIELD]: callID };
  }

  /** Captures a session before it is compacted. Its next request gets a new briefing. */
  async beforeCompaction(id: string): Promise<void> {
    const session = await this.#session(id);
    if (session.parent) return;
    await this.#run("session-capture", { session: id });
    await this.#runPackHooks("before compaction", { session: id });
  }

  /** Takes one of OpenCode's events. */
  onEvent(type: string, id: string | undefined): void {
    if (!id || !["session.idle", "session.compacted"].includes(type)) return;
    // A session that has only run the user's own commands has not been opened, and needs no briefing.
    const known = this.#sessions.get(id) ?? Promise.resolve<Session>({ id });
    if (type === "session.compacted") known.then((session) => delete session.context);
    const earlier = this.#background;
    this.#background = known.then(async ({ parent, turn }) => {
      await earlier;
      if (parent) return;
      if (type === "session.compacted") return await this.#runPackHooks("after compaction", { session: id });
      this.#uncaptured.delete(id);
      this.#show(await this.#run("session-capture", { session: id }));
      await this.#runPackHooks("turn end", { session: id, turn });
    });
  }

  /** Waits for the work that events have started, and captures any turn that the exit has cut short. */
  async close(): Promise<void> {
    await this.#background;
    for (const session of this.#uncaptured) await this.#run("session-capture", { session, isEnd: true });
  }
}
