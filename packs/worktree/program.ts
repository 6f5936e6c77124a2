import { isAbsolute } from "path";
import { KevinError } from "../../home/error.ts";

/** Codex gives up on a tool after 300 s. */
const TIMEOUT_SECONDS = 240;

export interface ProgramOutput {
  code: number;
  stdout: Uint8Array;
  stderr: string;
}

/**
 * Runs a program with only `PATH`, `HOME` and `XDG_CONFIG_HOME` from the server's environment. That hides the host's
 * API keys, and drops the `LD_*` variables under which a scoped `--allow-run` refuses to spawn. If `cancelled` aborts,
 * the program is stopped and this throws.
 */
export async function runWithCleanEnv(
  program: string,
  args: string[],
  cwd: string,
  env: Record<string, string>,
  cancelled?: AbortSignal,
): Promise<ProgramOutput> {
  cancelled?.throwIfAborted();
  // A relative folder on PATH would find a program in the repository.
  const PATH = (Deno.env.get("PATH") ?? "").split(":").filter(isAbsolute).join(":");
  const places = ["HOME", "XDG_CONFIG_HOME"].map((name) => [name, Deno.env.get(name)]).filter(([, value]) => value);
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_SECONDS * 1000), cancelled ?? []].flat());
  try {
    const { code, stdout, stderr } = await new Deno.Command(program, {
      args,
      cwd,
      clearEnv: true,
      env: { ...Object.fromEntries(places), PATH, ...env },
      stdin: "null",
      signal,
    }).output();
    cancelled?.throwIfAborted();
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
