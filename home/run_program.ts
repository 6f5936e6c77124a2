import { messageOf } from "./error.ts";

/** A program's exit code and output. If it could not start, the code is 127 and `stderr` has the reason. */
export interface ProgramResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** How to run a program. `env` is added to this process's own. */
export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
  /** The timeout, after which the program is killed. */
  seconds?: number;
}

/** Runs a program without a shell, and waits for it to exit. Only the `cli` role has the permission. */
export async function runProgram([program, ...args]: string[], options: RunOptions = {}): Promise<ProgramResult> {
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
  const inputWritten = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), inputWritten]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr).trim() };
}
