import { isAbsolute } from "path";
import { KevinError } from "../../home/error.ts";

/** Codex gives up on a tool after 300 s. */
const TIMEOUT_SECONDS = 240;

/** How a program ended. */
export interface Ended {
  code: number;
  stdout: Uint8Array;
  stderr: string;
}

/**
 * Runs a program with none of the server's environment but where to find programs and the user's settings. That
 * keeps the host's keys from it, and the `LD_*` variables under which a scoped `--allow-run` refuses to spawn.
 */
export async function runProgram(
  program: string,
  args: string[],
  cwd: string,
  env: Record<string, string> = {},
): Promise<Ended> {
  // A relative folder on PATH would find a program in the repository.
  const PATH = (Deno.env.get("PATH") ?? "").split(":").filter(isAbsolute).join(":");
  const places = ["HOME", "XDG_CONFIG_HOME"].map((name) => [name, Deno.env.get(name)]).filter(([, value]) => value);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd,
      clearEnv: true,
      env: { ...Object.fromEntries(places), PATH, ...env },
      stdin: "null",
      signal,
    }).output();
    return {
      code,
      stdout,
      stderr: signal.aborted ? `Stopped after ${TIMEOUT_SECONDS} s.` : new TextDecoder().decode(stderr),
    };
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new KevinError(`Cannot run ${program}: it is not on the server's PATH. Install it and restart the session.`);
  }
}
