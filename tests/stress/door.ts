/** Real Kevin processes, started through the launcher as a person or a host would start them. @module */
import assert from "assert";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { ACTIONS } from "../../actions.ts";
import { KEVIN, type ScratchHome } from "../support/home.ts";
import { ignoreBrokenPipe } from "../support/process.ts";

// deno-lint-ignore no-explicit-any
type Any = any;

/** The process died of SIGKILL before it had answered. */
export class Killed extends Error {}

/** Kevin said that it had not done the work. */
export class Refused extends Error {}

/** Runs Kevin. A call that returns has been acknowledged. Disposal ends the server, if one was started. */
export interface Door extends AsyncDisposable {
  command(args: string[]): Promise<Any>;
  /** The command that mirrors a tool. */
  typed(tool: string, input?: Record<string, string>): Promise<Any>;
  /** Calls a tool in this door's one server. */
  tool(name: string, input?: object): Promise<Any>;
  /** A hook always exits 0, so one that writes to stderr counts as a refusal. */
  hook(name: string, host: string, payload: object): Promise<string>;
}

/** How to start a process that may be killed. */
export interface Trap {
  launcher: string;
  env: Record<string, string>;
  /** Whether to kill the process, now that its tripwire has told of this. */
  springs(step: string): boolean;
}

const DEADLINE_MS = 180_000;

const linesOf = (stream: ReadableStream) => createInterface({ input: Readable.fromWeb(stream as never) });

function launch(home: ScratchHome, args: string[], trap?: Trap) {
  const child = new Deno.Command(trap?.launcher ?? KEVIN, {
    args,
    cwd: home.root,
    env: { ...home.machine.env, ...trap?.env },
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const stdin = child.stdin.getWriter();
  const kill = () => {
    try {
      child.kill("SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  };
  async function finish() {
    let [stderr, hasEnded, isLate] = ["", false, false];
    const deadline = setTimeout(() => (isLate = true, kill()), DEADLINE_MS);
    for await (const line of linesOf(child.stderr)) {
      if (line === "tripwire end") hasEnded = true;
      else if (!line.startsWith("tripwire ")) stderr += `${line}\n`;
      else if (trap!.springs(line.slice("tripwire ".length))) kill();
    }
    const { success, signal } = await child.status;
    clearTimeout(deadline);
    assert(!isLate, `kevin ${args[0]} hung.`);
    assert(!signal || (trap && signal === "SIGKILL"), `kevin ${args[0]} died of ${signal}: ${stderr}`);
    return { isKilled: signal !== null && !hasEnded, hasFailed: !success && (!signal || stderr !== ""), stderr };
  }
  return {
    stdout: child.stdout,
    write: (text: string) => stdin.write(new TextEncoder().encode(text)).catch(ignoreBrokenPipe),
    close: () => stdin.close().catch(() => {}),
    ended: finish(),
  };
}

function serve(home: ScratchHome, trap?: Trap) {
  const process = launch(home, ["mcp", `--home=${home.root}`], trap);
  const replies = linesOf(process.stdout)[Symbol.asyncIterator]();
  async function request(method: string, params: object) {
    await process.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    const { value } = await replies.next();
    if (value !== undefined) return JSON.parse(value).result;
    const { isKilled, stderr } = await process.ended;
    throw isKilled ? new Killed() : new Error(`The server ended with no answer: ${stderr}`);
  }
  const clientInfo = { name: "stress", version: "1" };
  const ready = request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return { ...process, call: (params: object) => ready.then(() => request("tools/call", params)) };
}

/** A door into a home. */
export function doorOf(home: ScratchHome, trap?: Trap): Door {
  let server: ReturnType<typeof serve> | undefined;
  async function run(args: string[], stdin?: string) {
    const process = launch(home, args, trap);
    const fed = (stdin ? process.write(stdin) : Promise.resolve()).then(process.close);
    const [stdout, { isKilled, hasFailed, stderr }] = await Promise.all([
      new Response(process.stdout).text(),
      process.ended,
      fed,
    ]);
    if (isKilled && stdout === "") throw new Killed();
    if (!isKilled && (hasFailed || (stdin && stderr))) throw new Refused(stderr || stdout);
    return stdout;
  }
  const command = async (args: string[]) => JSON.parse(await run([...args, "--json"]));
  return {
    command,
    typed(tool, input = {}) {
      const { command: words, positional = [] } = ACTIONS.find((action) => action.tool === tool)!;
      const args = Object.entries(input).map(([key, value]) => positional.includes(key) ? value : `--${key}=${value}`);
      return command([...words!.split(" "), ...args]);
    },
    async tool(name, input = {}) {
      const { isError, content, structuredContent } = await (server ??= serve(home, trap))
        .call({ name, arguments: input });
      if (isError && !structuredContent) throw new Refused(content[0].text);
      return structuredContent;
    },
    hook: (name, host, payload) =>
      run([name, `--hook-protocol=${host}`], JSON.stringify({ cwd: home.root, ...payload })),
    async [Symbol.asyncDispose]() {
      await server?.close();
      await server?.ended;
    },
  };
}
