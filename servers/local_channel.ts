/** A channel to a server that is a program on this machine. @module */
import { resolve } from "path";
import { KevinError, messageOf } from "../home/error.ts";
import { isObject, parseJson } from "../home/json_value.ts";
import { type Channel, linesOf, type Listener, within } from "./channel.ts";

/** How long a server has between SIGTERM and SIGKILL. Claude Code kills the launcher soon after. */
const TERMINATE_MS = 300;

function spawn([program, ...args]: string[], env: Record<string, string>, cwd: string): Deno.ChildProcess {
  Deno.mkdirSync(cwd, { recursive: true, mode: 0o700 });
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const path = program!.includes("/") ? resolve(cwd, program!) : program!;
  try {
    // It leads a process group, so that what `npx` or a shell starts for it can be ended too.
    return new Deno.Command(path, { args, cwd, env, clearEnv: true, detached: true, ...streams }).spawn();
  } catch (error) {
    const isMissing = error instanceof Deno.errors.NotFound;
    throw new KevinError(isMissing ? `The program ${program} was not found.` : `${messageOf(error)}.`);
  }
}

function signalGroup({ pid }: Deno.ChildProcess, signal: Deno.Signal): void {
  try {
    Deno.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}

/** Starts a server with exactly these variables. */
export function openLocal(command: string[], env: Record<string, string>, cwd: string, listener: Listener): Channel {
  const child = spawn(command, env, cwd);
  child.ref();
  const input = child.stdin.getWriter();
  const read = async (stream: ReadableStream<Uint8Array<ArrayBuffer>>, take: (line: string) => void): Promise<void> => {
    try {
      for await (const line of linesOf(stream)) take(line);
    } catch (error) {
      listener.log(messageOf(error));
      signalGroup(child, "SIGKILL");
    }
  };
  const output = Promise.all([
    read(child.stderr, listener.log),
    read(child.stdout, (line) => {
      const messages = [parseJson(line)].flat().filter(isObject).filter(({ jsonrpc }) => jsonrpc === "2.0");
      if (messages.length === 0) listener.log(line);
      messages.forEach(listener.message);
    }),
  ]);
  const ended = child.status.then(async ({ code, signal }) => {
    // A program that the server left running may keep its output open.
    await within(TERMINATE_MS, output);
    listener.closed(signal ? `It was ended by ${signal}.` : `It exited with status ${code}.`);
    return true;
  });
  return {
    // A write fails when the server has exited, and `closed` then says why.
    send: (message) => input.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).catch(() => {}),
    async close(graceMs): Promise<void> {
      input.close().catch(() => {});
      if (await within(graceMs, ended)) return signalGroup(child, "SIGTERM");
      signalGroup(child, "SIGTERM");
      await within(TERMINATE_MS, child.status);
      signalGroup(child, "SIGKILL");
    },
  };
}
