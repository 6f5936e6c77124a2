import { messageOf } from "./error.ts";

/** How a program ended. One that could not be started has code 127, and the reason as its `stderr`. */
export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

/** How to run a program. `env` is added to this process's own. */
export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
  /** It is killed after this long. */
  seconds?: number;
}

/** Runs a program to its end, with no shell. Only the `cli` role may. */
export async function runProgram([program, ...args]: string[], options: RunOptions = {}): Promise<Ran> {
  const { cwd, env, stdin = "", seconds = 60 } = options;
  let child: Deno.ChildProcess;
  try {
    const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const signal = AbortSignal.timeout(seconds * 1000);
    child = new Deno.Command(program!, { args, cwd, env: { NO_COLOR: "1", ...env }, signal, ...streams }).spawn();
  } catch (error) {
    return { code: 127, stdout: "", stderr: messageOf(error) };
  }
  // A program may exit without reading its input.
  const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr).trim() };
}
