/** Works out which of the tasks that share an id a reference was to. @module */
import { basename } from "path";
import { readText } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Task } from "./task.ts";

/** What git prints, or `""` where there is no git or this process may not run it. */
function git(home: Home, ...args: string[]): string {
  try {
    const fixed = ["--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];
    // A partial clone fetches what it lacks, through whatever program its config names.
    const env = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
    return new TextDecoder().decode(
      new Deno.Command("git", { args: [...fixed, ...args], cwd: home.root, env }).outputSync().stdout,
    );
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.NotFound) return "";
    throw error;
  }
}

/** The names of the task files that the clone had in the commit that wrote the reference. */
function namesWhenWritten(home: Home, referrer: Task, id: string): Set<string> {
  const line = `^((depends_on|blocked_by|parent):| *- ).*${id}([^0-9]|$)`;
  const log = git(home, "log", "--follow", "--no-textconv", "--format=%H", "-i", `-G${line}`, "--", referrer.path);
  const commit = log.trim().split("\n").at(-1);
  const paths = commit ? git(home, "ls-tree", "-rz", "--name-only", commit, "--", LAYOUT.projects) : "";
  return new Set(paths.split("\0").map((path) => basename(path)));
}

/** The one of `same` that a task refers to, or `undefined` when that cannot be known. */
export function meantTask(home: Home, referrer: Task, same: Task[]): Task | undefined {
  const only = (test: (task: Task) => boolean): Task | undefined => {
    const fits = same.filter(test);
    return fits.length === 1 ? fits[0] : undefined;
  };
  const text = readText(home, referrer.path) ?? "";
  const plain = only((task) => task !== referrer) ??
    only(({ path }) => ["]]", "|"].some((end) => text.includes(basename(path, ".md") + end)));
  if (plain) return plain;
  const names = namesWhenWritten(home, referrer, same[0]!.id);
  return only(({ path }) => names.has(basename(path)));
}
