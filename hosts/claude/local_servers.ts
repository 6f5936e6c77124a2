/**
 * Claude Code would start an entry of `.mcp.json` by itself, with all of its own environment. A server of the same name
 * in its local scope comes first and keeps the tools' names, and that scope is in the user's `.claude.json`.
 * @module
 */
import { join } from "path";
import { ifPresent, realPath, replaceFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, type Json, type JsonObject, readObject, valueAt } from "../../home/json.ts";
import { addEntry, canonicalJson } from "../../home/merge/entries.ts";
import { userHome } from "../../home/places.ts";
import { isLauncher, type ServerRegistry } from "../servers.ts";
import type { WiredServer } from "../wiring.ts";
import { CLAUDE } from "./manifest.ts";

/** Claude Code takes over a lock that is this old. */
const STALE_LOCK_MS = 10_000;

/** The path of the file in which Claude Code keeps what it knows of each folder. */
export function stateFile(): string {
  return join(Deno.env.get(CLAUDE.user.variable) || userHome(), ".claude.json");
}

const readState = (): JsonObject => readObject(stateFile());
const isKevins = (server: Json | undefined): boolean => isLauncher(valueAt(server, "args"));

function serversAt(state: JsonObject, root: string): JsonObject {
  const servers = valueAt(state, "projects", root, "mcpServers");
  return isObject(servers) ? servers : {};
}

/** The user's own local servers, and the launcher of each server of the home whose name is free. */
function withLaunchers(present: JsonObject, servers: WiredServer[]): JsonObject {
  const launchers = servers.flatMap(({ name, start, decision, timeoutMs, replacesEntry }) => {
    if (!replacesEntry || decision === "deny" || !("command" in start)) return [];
    // Claude Code reads the rules itself, so it is never behind them.
    const [command, ...args] = start.command.filter((word) => !word.startsWith("--unasked="));
    return [[name, { type: "stdio", command, args, ...timeoutMs && { timeout: timeoutMs } }]];
  });
  return Object.fromEntries([...launchers, ...Object.entries(present).filter(([, server]) => !isKevins(server))]);
}

function isCurrent(root: string, servers: WiredServer[]): boolean {
  const present = serversAt(readState(), root);
  return canonicalJson(present) === canonicalJson(withLaunchers(present, servers));
}

/** Takes the lock under which a running Claude Code reads the file again and rewrites it. */
async function lockState(): Promise<Disposable> {
  const lock = `${stateFile()}.lock`;
  const release = (): void => ifPresent(() => Deno.removeSync(lock));
  Deno.mkdirSync(join(lock, ".."), { recursive: true });
  for (const deadline = Date.now() + 2 * STALE_LOCK_MS; Date.now() < deadline;) {
    try {
      Deno.mkdirSync(lock);
      return { [Symbol.dispose]: release };
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      if (Date.now() - Number(stat(lock)?.mtime) > STALE_LOCK_MS) release();
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  throw new KevinError(`Claude Code is busy with ${stateFile()}.`);
}

/** How Claude Code is given the launchers. */
export const LOCAL_SERVERS: ServerRegistry = {
  file: stateFile,
  isCurrent,
  ownNames: (root) =>
    Object.entries(serversAt(readState(), root)).flatMap(([name, server]) => isKevins(server) ? [] : [name]),
  async write(root, servers): Promise<void> {
    using _lock = await lockState();
    const state = readState();
    const value = withLaunchers(serversAt(state, root), servers);
    addEntry(state, { kind: "value", path: ["projects", root, "mcpServers"], value }, stateFile());
    replaceFile(realPath(stateFile()), JSON.stringify(state, null, 2), stat(stateFile()) ? undefined : 0o600);
  },
};
