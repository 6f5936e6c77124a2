/** The small MCP server that needs a key, and a client for any of a home's servers. @module */
import assert from "assert";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createHash } from "node:crypto";
import { join } from "path";
import { KEVIN, type ScratchHome } from "./home.ts";
import { REPOSITORY } from "./packages.ts";

/** The server's script. */
export const VAULT: string = join(REPOSITORY, "tests/support/vault_server.mjs");

/** Its key, which has a character that JSON escapes and some that a URL does. */
export const KEY = 'plum/7431"x+orchard';

/** A part of the key that every plain spelling has. */
export const KEY_PART = "orchard";

/** What `get_proof` answers when the server has that key. */
export const PROOF = `proof ${createHash("md5").update(KEY).digest("hex").slice(0, 8)}`;

/** Runs a `kevin` command that must succeed, and gives what it printed. */
export async function succeed(home: ScratchHome, args: string[], stdin?: string): Promise<string> {
  const ran = await home.kevin(args, { stdin });
  assert.equal(ran.code, 0, ran.stderr + ran.stdout);
  return ran.stdout;
}

/** A server, reached through Kevin's launcher. */
export interface Launched extends AsyncDisposable {
  client: Client;
  /** The first text of a tool's result. */
  call(tool: string): Promise<string>;
  tools(): Promise<string[]>;
  stderr(): string;
}

/** Starts one of a home's servers as a host would. */
export async function launch(home: ScratchHome, name: string, env = {}, args: string[] = []): Promise<Launched> {
  const transport = new StdioClientTransport({
    command: KEVIN,
    args: ["server", "run", name, `--home=${home.root}`, ...args],
    env: { ...home.machine.env, ...env },
    cwd: home.root,
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr!.on("data", (chunk) => stderr += chunk);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  return {
    client,
    call: async (name) => (await client.callTool({ name, arguments: {} })).content[0].text,
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    stderr: () => stderr,
    [Symbol.asyncDispose]: () => client.close(),
  };
}
