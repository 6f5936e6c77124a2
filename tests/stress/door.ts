/** Real Kevin processes, started through the launcher as a person or a host would start them. @module */
import assert from "assert";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { join } from "path";
import { ACTIONS } from "../../actions.ts";
import { sandboxVariables } from "../sandbox/shell.ts";
import { KEVIN, type ScratchHome } from "../support/home.ts";
import { ignoreBrokenPipe } from "../support/process.ts";

// deno-lint-ignore no-explicit-any
type Any = any;

/** A home, with the launcher that runs it if that is not the checkout's. */
export type StressHome = ScratchHome & { launcher?: string };

/** The process died of SIGKILL, or failed at a cap on its memory, before it had answered. */
export class Killed extends Error {}

/** A server died before it had been asked for anything, which proves too little to be counted. */
export class KilledIdle extends Killed {}

/** Kevin said that it had not done the work. */
export class Refused extends Error {}

/** Runs Kevin. A call that returns has been acknowledged. Disposal ends the server, if one was started. */
export interface Door extends AsyncDisposable {
  command(args: string[], stdin?: string): Promise<Any>;
  /** The command that mirrors a tool. */
  typed(tool: string, input?: Record<string, string>): Promise<Any>;
  /** Calls a tool in this door's one server. */
  tool(name: string, input?: object): Promise<Any>;
  /** A hook always exits 0, so one that writes to stderr counts as a refusal. */
  hook(name: string, host: string, payload: object): Promise<string>;
  /** Sends a command as a form of the dashboard does, to a dashboard that is started for it. */
  posted(command: string, input: object): Promise<void>;
  /** Runs a shell command in Kevin's sandbox, and gives its output. */
  sandboxed(script: string): Promise<string>;
}

/** How to start a process that may be killed. */
export interface Trap {
  env: Record<string, string>;
  /** Whether to kill the process and its children, now that the tripwire in `pid` has told of this. */
  springs(step: string, pid: number): boolean;
  /** Whether its memory has been capped, so that any failure is the cap's doing. */
  isCapped?: boolean;
}

const DEADLINE_MS = 180_000;

const linesOf = (stream: ReadableStream) => createInterface({ input: Readable.fromWeb(stream as never) });

function launch(home: StressHome, args: string[], trap?: Trap, program = "kevin") {
  const child = new Deno.Command(join(home.launcher ?? KEVIN, "..", program), {
    args,
    cwd: home.root,
    env: { ...home.machine.env, ...program === "sandbox" && sandboxVariables(home.root), ...trap?.env },
    clearEnv: true,
    // It leads a process group of its own, which can be killed whole.
    detached: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  child.ref();
  const stdin = child.stdin.getWriter();
  const kill = () => {
    try {
      Deno.kill(-child.pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  };
  async function finish() {
    let [stderr, hasEnded, isLate] = ["", false, false];
    const deadline = setTimeout(() => (isLate = true, kill()), DEADLINE_MS);
    for await (const line of linesOf(child.stderr)) {
      const [, pid, step] = /^tripwire (\d+) (.*)/.exec(line) ?? [];
      if (!step) stderr += `${line}\n`;
      else if (step === "end") hasEnded = Number(pid) === child.pid;
      else if (trap?.springs(step, Number(pid))) kill();
    }
    const { success, signal } = await child.status;
    clearTimeout(deadline);
    assert(!isLate, `${program} ${args[0]} hung.`);
    assert(!signal || (trap && (trap.isCapped || signal === "SIGKILL")), `${args[0]} died of ${signal}: ${stderr}`);
    return { isKilled: signal !== null && !hasEnded, hasFailed: !success && !signal, stderr };
  }
  return {
    stdout: child.stdout,
    write: (text: string) => stdin.write(new TextEncoder().encode(text)).catch(ignoreBrokenPipe),
    close: () => stdin.close().catch(() => {}),
    kill,
    ended: finish(),
  };
}

/** What a failure counts as. At a cap, the work may have been done although the answer could not be given. */
const failure = (message: string, trap?: Trap) => trap?.isCapped ? new Killed(message) : new Refused(message);

async function post(home: StressHome, request: object, trap?: Trap): Promise<void> {
  const process = launch(home, ["dashboard", "--serve", "--json"], trap);
  const { value } = await linesOf(process.stdout)[Symbol.asyncIterator]().next();
  const url = value && new URL("commands", JSON.parse(value).url);
  const reply = url &&
    await fetch(url, { method: "POST", headers: { origin: url.origin }, body: JSON.stringify(request) })
      .then(async (response) => ({ isOk: response.ok, text: await response.text() })).catch(() => undefined);
  // With no reply, it must end by itself, since only the trap's kill may be counted.
  if (reply) process.kill();
  const [{ isKilled, stderr }] = await Promise.all([process.ended, process.close()]);
  if (reply?.isOk) return;
  if (reply || !isKilled) throw failure(reply?.text ?? stderr, trap);
  throw url ? new Killed() : new KilledIdle();
}

function serve(home: StressHome, trap?: Trap) {
  const process = launch(home, ["mcp", `--home=${home.root}`], trap);
  const replies = linesOf(process.stdout)[Symbol.asyncIterator]();
  async function request(method: string, params: object) {
    await process.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    const { value } = await replies.next();
    if (value !== undefined) return JSON.parse(value).result;
    const { isKilled, stderr } = await process.ended;
    assert(isKilled || trap?.isCapped, `The server ended with no answer: ${stderr}`);
    throw method === "initialize" ? new KilledIdle() : new Killed();
  }
  const clientInfo = { name: "stress", version: "1" };
  const ready = request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return { ...process, call: (params: object) => ready.then(() => request("tools/call", params)) };
}

/** A door into a home. */
export function doorOf(home: StressHome, trap?: Trap): Door {
  let server: ReturnType<typeof serve> | undefined;
  async function run(args: string[], stdin?: string, program?: string) {
    const process = launch(home, args, trap, program);
    const fed = (stdin ? process.write(stdin) : Promise.resolve()).then(process.close);
    const [stdout, { isKilled, hasFailed, stderr }] = await Promise.all([
      new Response(process.stdout).text(),
      process.ended,
      fed,
    ]);
    const isHook = args[1]?.startsWith("--hook-protocol");
    if (isKilled && stdout === "") throw new Killed();
    // A kill that comes as the process exits hides its status, and then only its output says how it went.
    if (hasFailed || (!isKilled && stderr && (isHook || stdout === ""))) throw failure(stderr || stdout, trap);
    return stdout;
  }
  const command = async (args: string[], stdin?: string) => JSON.parse(await run([...args, "--json"], stdin));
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
      if (isError && !structuredContent) throw failure(content[0].text, trap);
      return structuredContent;
    },
    hook: (name, host, payload) =>
      run([name, `--hook-protocol=${host}`], JSON.stringify({ cwd: home.root, ...payload })),
    posted: (command, input) => post(home, { command, input }, trap ?? { env: {}, springs: () => false }),
    sandboxed: (script) => run(["-c", script], undefined, "sandbox"),
    async [Symbol.asyncDispose]() {
      await server?.close();
      await server?.ended;
    },
  };
}
