/** Puts each tool call, search result and attached file through Kevin's guard. @module */
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { JsonObject } from "../../../home/json_value.ts";
import { patchedPaths } from "../../../policy/guard/patch.ts";
import { SERVER } from "../../server_name.ts";
import { LastingApprovals } from "./approvals.ts";
import { sandboxShell } from "./config.ts";
import type { Kevin } from "./kevin.ts";
import { ASK_MARK, ASK_VARIABLE } from "./names.ts";
import type { Call, Config, Host, Part } from "./opencode.ts";
import { decide, type Rule } from "./permissions.ts";

/** The tools that reach no file and no command. */
const UNJUDGED = ["todowrite", "question", "skill", "webfetch", "websearch", "plan_exit", "invalid"];
const SEARCHES = ["grep", "glob"];
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];
/** What the user's own `!command` gets. The secrets stay hidden, because the model reads its output. */
const EVERY_GRANT = "git,network,write";

/** The guard of one launch folder. */
export class Guard {
  /** The grants of the agent's commands, by session and call. `waiting` has the arguments of one that has not started. */
  readonly #grants = new Map<string, { grants: string; waiting?: JsonObject }>();
  readonly approvals = new LastingApprovals();
  config: Config = {};

  constructor(
    private readonly host: Host,
    private readonly kevin: Kevin,
    private readonly rules: Rule[],
    private readonly isLinked: boolean,
  ) {}

  async #judge(payload: JsonObject): Promise<JsonObject> {
    try {
      return await this.kevin.run("guard", { worktree: this.host.worktree, ...payload });
    } catch (error) {
      // A fault in Kevin must not stop the user's own work in a linked folder.
      if (this.isLinked) return {};
      return {
        deny: `Kevin's guard did not answer, so this call is blocked. ${(error as Error).message} ` +
          "Tell the user, who can run `kevin doctor` in a terminal.",
      };
    }
  }

  /** The guard's name for a tool. OpenCode joins a server's name to its tool's with one `_`, so there may be several. */
  #namesOf(tool: string): string[] {
    const names = Object.keys(this.config.mcp ?? {}).flatMap((server) => {
      const start = `${server.replace(/[^\w-]/g, "_")}_`;
      return tool.startsWith(start) ? [`mcp__${server}__${tool.slice(start.length)}`] : [];
    });
    // Kevin's own server checks the policy itself.
    return [tool, ...names].filter((name) => !name.startsWith(`mcp__${SERVER}__`))
      .filter((name) => name !== tool || names.length === 0 || tool === "apply_patch");
  }

  /** Whether OpenCode's own rules are sure to ask about a call that is not a command. */
  #willAsk(tool: string, args: JsonObject): boolean {
    const paths = tool === "apply_patch" ? patchedPaths(String(args.patchText)) : [args.filePath ?? []].flat();
    if (paths.length === 0) return decide(this.rules, tool, "*") !== "allow";
    const permission = tool === "read" ? "read" : tool === "lsp" ? "lsp" : "edit";
    // OpenCode asks about a moved file under its new name only.
    if (tool === "apply_patch" && /^[^\S\r\n\u2028\u2029]*\*\*\* Move to:/m.test(String(args.patchText))) return false;
    const { directory, worktree } = this.host;
    const asked = paths.map((path) => relative(worktree, resolve(directory, String(path))))
      .filter((path) => decide(this.rules, permission, path) !== "allow");
    return asked.length > 0 && !asked.some((path) => this.approvals.skipsAsking(permission, path));
  }

  /** Why the model may not be given a file that OpenCode reads with no tool call, if it may not. */
  async #objectionTo(filePath: string): Promise<string | undefined> {
    const { deny, ask } = await this.#judge({ tool: "read", args: { filePath } });
    return (deny ?? ask) as string | undefined;
  }

  /** Throws if OpenCode would load instructions for a folder through a link to a protected file. */
  async checkInstructions(folder: string): Promise<void> {
    for (let at = folder; !relative(this.host.worktree, at).startsWith("..") && at !== "/"; at = dirname(at)) {
      for (const path of INSTRUCTION_FILES.map((name) => `${at}/${name}`)) {
        const objection = existsSync(path) && lstatSync(path).isSymbolicLink() && await this.#objectionTo(path);
        if (objection) throw new Error(`OpenCode would load the link ${path} as instructions. ${objection}`);
      }
    }
  }

  /** Takes out of a prompt what OpenCode has attached to it, if any of that is protected. */
  async checkAttachments(parts: Part[]): Promise<void> {
    for (const part of parts.filter(({ url }) => url?.startsWith("file:"))) {
      const objection = await this.#objectionTo(fileURLToPath(part.url!));
      if (!objection) continue;
      const { id, sessionID, messageID } = part;
      const kept = parts.filter(({ type, synthetic }) => type !== "file" && !synthetic);
      const text = `No file was attached to this prompt. ${objection}`;
      parts.splice(0, parts.length, ...kept, { id, sessionID, messageID, type: "text", synthetic: true, text });
      return;
    }
  }

  #admitCommand({ sessionID, callID }: Call, args: JsonObject, { grants = "", ask }: JsonObject): void {
    // OpenCode falls back to bash if its shell is missing.
    const isConfined = this.config.shell === sandboxShell(this.kevin) && existsSync(this.config.shell);
    if (!isConfined && !this.isLinked) {
      throw new Error("This session's shell is not Kevin's sandbox. Tell the user, who can run `kevin doctor`.");
    }
    const key = `${sessionID} ${callID}`;
    // If a model gives two calls one id, nothing tells which of them is starting.
    const isRepeated = this.#grants.get(key)?.waiting !== undefined;
    this.#grants.set(key, isRepeated ? { grants: "", waiting: {} } : { grants: String(grants), waiting: args });
    // A plugin cannot ask, so the command starts with an empty variable that a rule asks about. Its name is new each
    // time, so that "always" does not approve other commands.
    if (ask || grants) args.command = `${ASK_VARIABLE}${crypto.randomUUID().slice(0, 6)}; ${args.command}`;
  }

  /** Throws to refuse a call. It may change the arguments. */
  async before(call: Call, args: JsonObject): Promise<void> {
    const { tool, sessionID: session } = call;
    // The rules for domains match the text of an address.
    if (tool === "webfetch" && URL.canParse(String(args.url))) args.url = new URL(String(args.url)).href;
    if (UNJUDGED.includes(tool)) return;
    if (tool === "bash") args.command = String(args.command).replace(ASK_MARK, "");
    // Given a link to a file, grep searches the target's whole folder and reports it as the link's.
    const searched = tool === "grep" && typeof args.path === "string" && resolve(this.host.directory, args.path);
    if (searched && existsSync(searched)) args.path = realpathSync(searched);
    for (const name of this.#namesOf(tool)) {
      const reply = await this.#judge({ session, tool: name, args });
      if (reply.deny) throw new Error(String(reply.deny));
      if (tool === "bash") this.#admitCommand(call, args, reply);
      else if (reply.ask && !this.#willAsk(tool, args)) {
        throw new Error(
          `${reply.ask} OpenCode cannot ask about this call as it is written, or after "Allow always" for another ` +
            "file. Name the file by its real path, or use a shell command, which the user will be asked about.",
        );
      }
    }
    if (tool === "read") await this.checkInstructions(dirname(resolve(this.host.directory, String(args.filePath))));
  }

  /** The grants of a command that is about to run, which the user has approved if it has any. */
  startCommand({ sessionID, callID }: Partial<Call>): string {
    const key = `${sessionID} ${callID}`;
    const entry = this.#grants.get(key);
    if (!entry) return EVERY_GRANT;
    this.#grants.set(key, { grants: "" });
    // OpenCode has asked by now, and the screen and the history can show the command as the model wrote it.
    if (entry.waiting?.command) entry.waiting.command = String(entry.waiting.command).replace(ASK_MARK, "");
    return entry.grants;
  }

  /** Changes a tool's result before the model sees it. */
  async after({ tool, sessionID: session }: Call, result: { output?: string }): Promise<void> {
    if (!SEARCHES.includes(tool)) return;
    const reply = await this.#judge({ session, tool, output: result.output ?? "" });
    result.output = (reply.deny ?? reply.output ?? (this.isLinked ? result.output : "")) as string;
  }
}
