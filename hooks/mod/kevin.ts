/** Finds the home and runs the CLI, for the rest of the mod. @module */
import type { EngineInterface } from "claude-code";

/** How a command of the CLI ended. `text` is its output, or the reason that it failed. */
export interface CliResult {
  exitCode: number;
  text: string;
}

/** An absolute path and each folder above it, except the root. */
export function pathAndParents(path: string): string[] {
  const names = path.split("/").filter(Boolean);
  return names.map((_, dropped) => `/${names.slice(0, names.length - dropped).join("/")}`);
}

/** The home that the session was launched in, if any. It starts no program, so it needs neither Deno nor a build. */
export async function findHome($: EngineInterface): Promise<string | undefined> {
  for (const folder of pathAndParents(await $.session.root())) {
    if (await $.fs.exists(`${folder}/.state/home.json`)) return folder;
  }
}

/** Runs `kevin` in a home, with no shell. Users' text belongs after `--`, or in `stdin`. */
export async function runKevin($: EngineInterface, home: string, args: string[], stdin = ""): Promise<CliResult> {
  try {
    const ran = await $.process.run([`${$.plugin.root}/bin/kevin`, `--home=${home}`, ...args], { cwd: home, stdin });
    const text = (ran.exitCode === 0 ? ran.stdout : ran.stderr || ran.stdout).trim().replace(/^kevin: /, "");
    return { exitCode: ran.exitCode, text };
  } catch (error) {
    return { exitCode: 1, text: `Cannot run kevin: ${error instanceof Error ? error.message : error}` };
  }
}
