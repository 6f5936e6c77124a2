/** The input and output of Kevin's hooks, independent of any host's format. @module */
import type { JsonObject } from "../home/json_value.ts";
import type { Objection, RunningSandbox, ToolCall } from "../policy/guard/call.ts";

/** The points in a session at which a pack can have a hook run. */
export type HookEvent = "session start" | "before tool" | "before compaction" | "after compaction" | "turn end";

/** The input of the `session-start` hook. */
export interface StartRequest {
  /** The folder that the host was launched in. */
  folder?: string;
  /** The id of the session, if it is being resumed. The model then already has its turns. */
  resumed?: string;
  /** Set if the session is a fork, whose model has its parent's turns. */
  fork?: ForkOrigin;
  /** Set if the host runs with no interface, so that nobody sees the banner. */
  isHeadless?: boolean;
}

/** What a host tells of the session that a fork came from. */
export interface ForkOrigin {
  /** The fork's own transcript, which may name its parent, or may not exist yet. */
  transcript?: string;
  /** When the last reply that the fork inherits was given, in milliseconds. */
  lastReplyAt?: number;
}

/** The input of the `prompt-context` hook. */
export interface PromptRequest {
  session: string;
  prompt: string;
  /** The session's working directory. */
  folder?: string;
}

/** The input of the `session-capture` hook. */
export interface CaptureRequest {
  session?: string;
  /** The path of the file that holds the session. It is absent when the user has asked the host to keep none. */
  transcript?: string;
  /** Whether the session is over. A session that ends before its first turn has no transcript. */
  isEnd: boolean;
  /** The latest reply and the id of its prompt, for a host whose transcript may not hold that reply yet. */
  reply?: { text: string; prompt: string };
}

/** How a shell call that the guard has not denied enters Kevin's sandbox. */
export interface SandboxEntry {
  home: string;
  /** What the sandbox is to open for this call, as `bin/sandbox` takes it. It is empty for most calls. */
  grants: string;
  /** Why the host must ask the user first. Only a host that can ask is given one. */
  ask?: string;
}

/** What the guard found of a file tool's call that it has not denied. */
export interface FileVerdict {
  home: string;
  /** Why the host must ask the user first. */
  ask?: string;
  /** Whether the call only writes files that the home's rules allow. */
  isAllowed: boolean;
  /** Whether a search of a folder, among the files that match a glob, may open a protected one. */
  mayFindProtected(folder: string, glob?: string): boolean;
}

/** What one of the host's own search tools found, before the model sees it. */
export interface SearchResult {
  cwd: string;
  /** The files that the result shows, as it names them. */
  paths: string[];
  /** The reply that takes the `hidden` files out of the result, and out of its counts. */
  reply(hidden: Set<string>): JsonObject;
}

/** One host's hook protocol. A payload is the JSON on a hook's standard input, and a reply is what the hook prints. */
export interface HostHooks {
  /** The id of the session that a payload is from. */
  sessionOf(payload: JsonObject): string | undefined;
  /** The call that the guard is to judge. Throws when a tool that the guard judges lacks its input. */
  readToolCall(payload: JsonObject, home: string): ToolCall;
  /** The sandbox that a call would run in, for a host whose sandbox can differ from the wiring. */
  readSandbox?(payload: JsonObject, home: string): RunningSandbox | undefined;
  /** The reply with which the guard refuses a call, or makes the host ask the user. */
  refusalReply(objection: Objection): JsonObject;
  /** The reply to each shell call that is not denied, for a host whose commands run in Kevin's sandbox. */
  sandboxReply?(payload: JsonObject, entry: SandboxEntry): JsonObject;
  /** The reply to each file tool's call that is not denied, for a host that has no path rules of its own. */
  fileReply?(payload: JsonObject, verdict: FileVerdict): JsonObject;
  /** For a host whose search tools know no deny rules. Gives `undefined` unless the payload has a search's result. */
  readSearchResult?(payload: JsonObject, home: string): SearchResult | undefined;
  /** Gives `undefined` if the model has its briefing already, on a host that runs the hook with every prompt. */
  readStart(payload: JsonObject): StartRequest | undefined;
  /** The reply that gives the model its context and the user a banner. */
  startReply(context: string, banner: string): JsonObject;
  /** Gives `undefined` for a payload that has no prompt from the user. */
  readPrompt(payload: JsonObject): PromptRequest | undefined;
  /** The reply that adds context to a prompt. */
  promptReply(context: string): JsonObject;
  readCapture(payload: JsonObject): CaptureRequest;
}
