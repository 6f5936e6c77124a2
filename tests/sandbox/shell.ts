import { join } from "path";
import type { ScratchHome } from "../support/home.ts";
import type { ProgramResult, RunOptions } from "../support/machine.ts";
import { REPOSITORY } from "../support/packages.ts";

/** The checkout's sandboxed shell. */
export const SHELL: string = join(REPOSITORY, "bin/sandbox");

/** What Kevin's sandbox needs on this system. */
export const BUBBLEWRAP: string[] = Deno.build.os === "linux" ? ["bwrap"] : [];

/** The variables by which a host tells the sandbox where it is. */
export function sandboxVariables(home: string, launch = home, grants = ""): Record<string, string> {
  return { KEVIN_SANDBOX_HOME: home, KEVIN_SANDBOX_LAUNCH: launch, KEVIN_SANDBOX_GRANTS: grants };
}

/** Runs a command as a host would that was launched in `cwd`. `output` has both streams. */
export async function sandboxed(
  home: ScratchHome,
  command: string,
  { cwd = home.root, grants, env, stdin }: RunOptions & { grants?: string } = {},
): Promise<ProgramResult & { output: string }> {
  const options = { cwd, stdin, env: { ...sandboxVariables(home.root, cwd, grants), ...env } };
  const ran = await home.machine.run([SHELL, "-c", command], options);
  return { ...ran, output: ran.stdout + ran.stderr };
}
