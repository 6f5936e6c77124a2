import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ProgramResult } from "./machine.ts";

/** A program in a process group of its own, which disposal kills if it still runs. */
export interface Process extends AsyncDisposable {
  /** Each line of stdout, parsed as JSON. */
  // deno-lint-ignore no-explicit-any
  messages(): AsyncGenerator<any>;
  send(message: object): Promise<void>;
  /** Writes the last of the input and closes stdin. */
  end(text?: string): Promise<void>;
  kill(): void;
  /** Rejects when the program had to be killed for taking too long. */
  exited: Promise<ProgramResult>;
}

const DEADLINE_MS = 180_000;

/** Quotes a word for a POSIX shell, where it needs that. */
export function quote(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** For a write to a program that may exit without reading it. Its exit status then tells why. */
export function ignoreBrokenPipe(error: unknown): void {
  if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
}

/** Starts a program with `env` as its whole environment. */
export function start([program, ...args]: string[], cwd: string, env: Record<string, string>): Process {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program!, { args, cwd, env, clearEnv: true, detached: true, ...pipes }).spawn();
  const stdin = child.stdin.getWriter();
  const [stdout, lines] = child.stdout.tee();
  const write = (text: string): Promise<void> => stdin.write(new TextEncoder().encode(text));
  let running = true;
  let late = false;

  function kill(): void {
    try {
      if (running) Deno.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }

  async function finish(): Promise<ProgramResult> {
    const deadline = setTimeout(() => (late = true, kill()), DEADLINE_MS);
    const texts = Promise.all([new Response(stdout).text(), new Response(child.stderr).text()]);
    const { code } = await child.status;
    const [out, err] = await texts;
    running = false;
    clearTimeout(deadline);
    if (late) throw new Error(`${program} was still running after ${DEADLINE_MS / 1000} s. It printed:\n${out}${err}`);
    return { code, stdout: out, stderr: err };
  }

  const exited = finish();
  return {
    async *messages() {
      for await (const line of createInterface({ input: Readable.fromWeb(lines as never) })) yield JSON.parse(line);
    },
    send: (message) => write(`${JSON.stringify(message)}\n`).catch(ignoreBrokenPipe),
    end: (text = "") => write(text).then(() => stdin.close()).catch(ignoreBrokenPipe),
    kill,
    exited,
    async [Symbol.asyncDispose]() {
      kill();
      await Promise.allSettled([exited, stdin.close()]);
    },
  };
}
