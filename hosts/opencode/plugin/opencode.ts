/** The parts of OpenCode's plugin interface that Kevin uses. @module */
import type { JsonObject } from "../../../home/json_value.ts";
import type { Decision } from "../../../policy/rule.ts";

/** A `permission` table: for each permission, one decision, or one for each pattern. */
export type Permissions = Record<string, Decision | Record<string, Decision>>;

/** OpenCode's config, once all of its files are merged. */
export interface Config {
  permission?: Permissions;
  agent?: Record<string, { permission?: Permissions }>;
  mcp?: Record<string, object>;
  command?: Record<string, { template: string; description?: string }>;
  instructions?: string[];
  skills?: { paths?: string[] };
  shell?: string;
  share?: string;
  formatter?: unknown;
  lsp?: unknown;
}

/** A part of a message. */
export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  url?: string;
}

/** A call of a tool. */
export interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

/** Something that has happened in OpenCode. Each type has only some of the properties. */
export interface HostEvent {
  type: string;
  properties: {
    sessionID?: string;
    id?: string;
    permission?: string;
    patterns?: string[];
    requestID?: string;
    reply?: string;
  };
}

/** What a plugin is given. */
export interface Host {
  /** The launch folder. */
  directory: string;
  /** The root of its git checkout, or `/` if it is in none. */
  worktree: string;
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string; time: { created: number } } }>;
      messages(request: { path: { id: string }; query: { limit: number } }): Promise<
        { data?: { info: { time: { created: number } } }[] }
      >;
    };
    tui: { showToast(request: { body: { message: string; variant: string; duration: number } }): Promise<unknown> };
  };
}

/** What a plugin returns. OpenCode awaits each of these but `event`, and a call is refused if its hook throws. */
export interface Hooks {
  config?(config: Config): void;
  event?(input: { event: HostEvent }): void;
  dispose?(): Promise<void>;
  "chat.message"?(input: { sessionID: string }, output: { message: { id: string }; parts: Part[] }): Promise<void>;
  "experimental.chat.system.transform"?(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  "experimental.session.compacting"?(input: { sessionID: string }): Promise<void>;
  "tool.execute.before"?(call: Call, output: { args: JsonObject }): Promise<void>;
  "tool.execute.after"?(call: Call, result?: { output?: string }): Promise<void>;
  "shell.env"?(call: Partial<Call>, output: { env: Record<string, string> }): void;
}
