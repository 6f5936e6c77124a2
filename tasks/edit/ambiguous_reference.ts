/** When several tasks share an id, works out which of them a reference means. @module */
import { basename } from "path";
import { documentName } from "../../home/documents.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Task } from "../task.ts";

/** Runs git and returns its output, or `""` when git is missing or this process may not run it. */
function git(home: Home, ...args: string[]): string {
  try {
    const fixed = ["--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];
    // Without these, a partial clone would fetch missing objects by running whatever program its config names.
    const env = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
    return new TextDecoder().decode(
      new Deno.Command("git", { args: [...fixed, ...args], cwd: home.root, env }).outputSync().stdout,
    );
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || error instanceof Deno.errors.NotFound) return "";
    throw error;
  }
}

/** The names of the files under `projects/` in the commit that added the reference. */
function namesWhenWritten(home: Home, referrer: Task, id: string): Set<string> {
  const line = `^((depends_on|blocked_by|parent):| *- ).*${id}([^0-9]|$)`;
  const log = git(home, "log", "--follow", "--no-textconv", "--format=%H", "-i", `-G${line}`, "--", referrer.path);
  const commit = log.trim().split("\n").at(-1);
  const paths = commit ? git(home, "ls-tree", "-rz", "--name-only", commit, "--", LAYOUT.projects) : "";
  return new Set(paths.split("\0").map((path) => basename(path)));
}

/** Which of `candidates`, which share an id, the referrer means. It is `undefined` when that cannot be known. */
export function referredTask(home: Home, referrer: Task, candidates: Task[]): Task | undefined {
  const only = (test: (task: Task) => boolean): Task | undefined => {
    const fits = candidates.filter(test);
    return fits.length === 1 ? fits[0] : undefined;
  };
  const text = readText(home, referrer.path) ?? "";
  const evident = only((task) => task !== referrer) ??
    only(({ path }) => ["]]", "|"].some((end) => text.includes(documentName(path) + end)));
  if (evident) return evident;
  const names = namesWhenWritten(home, referrer, candidates[0]!.id);
  return only(({ path }) => names.has(basename(path)));
}
