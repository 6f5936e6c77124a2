import type { Prompt, Turn } from "../driver.ts";
import { textOf } from "../model.ts";
import { type Process, start } from "../process.ts";

/** A hook as `hooks/list` reports it. */
export interface ListedHook {
  key: string;
  currentHash: string;
  trustStatus: "untrusted" | "trusted" | "modified";
}

const PROMPT_KINDS: Record<string, Prompt["kind"]> = {
  "item/commandExecution/requestApproval": "shell",
  "item/fileChange/requestApproval": "edit",
  "mcpServer/elicitation/request": "tool",
};

/** Opens the protocol and sends one request, whose reply has the id `first`. Yields all that follows. */
async function* open(server: Process, method: string, params: object): ReturnType<Process["messages"]> {
  await server.send({ id: "hello", method: "initialize", params: { clientInfo: { name: "tests", version: "0" } } });
  for await (const message of server.messages()) {
    if (message.error) throw new Error(`Codex's app server refused a request: ${message.error.message}`);
    if (message.id !== "hello") yield message;
    else {
      await server.send({ method: "initialized" });
      await server.send({ id: "first", method, params });
    }
  }
}

/** The hooks that Codex finds in a trusted folder. */
export async function listHooks(env: Record<string, string>, folder: string): Promise<ListedHook[]> {
  await using server = start(["codex", "app-server"], folder, env);
  for await (const { id, result } of open(server, "hooks/list", { cwds: [folder] })) {
    if (id !== "first") continue;
    await server.end();
    await server.exited;
    return result.data[0].hooks;
  }
  throw new Error(`Codex did not list the hooks of ${folder}:\n${(await server.exited).stderr}`);
}

/** Plays the user for one turn. */
export async function attend(server: Process, { cwd, prompt, resume, answer }: Turn): Promise<void> {
  const messages = open(server, resume ? "thread/resume" : "thread/start", { cwd, threadId: resume });
  // An approval names only the id of its item, whose paths and tool name came earlier.
  const items = new Map<string, object>();
  let threadId;
  for await (const { id, method, params, result } of messages) {
    if (id === "first") {
      threadId = result.thread.id;
      const input = [{ type: "text", text: prompt }];
      await server.send({ id: "turn", method: "turn/start", params: { threadId, input } });
    } else if (method === "item/started") items.set(params.item.id, params.item);
    else if (method === "turn/completed" && params.threadId === threadId) return;
    else if (method && id !== undefined) {
      const kind = PROMPT_KINDS[method];
      if (!kind) throw new Error(`Codex asked ${method}, which this driver cannot answer.`);
      const decision = answer({ kind, text: textOf([params, items.get(params.itemId)]) }) ? "accept" : "decline";
      await server.send({ id, result: kind === "tool" ? { action: decision, content: {} } : { decision } });
    }
  }
}
