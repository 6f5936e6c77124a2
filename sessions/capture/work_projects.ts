/** Tells which linked projects a piece of work was on, so that work done from the home counts for them. @module */
import { resolve } from "path";
import { userHome } from "../../home/places.ts";
import type { WorkStep } from "./drafts.ts";

/** A command's words that may be paths outside its folder. Quotes and escaped spaces hold a word together. */
function pathsIn(command: string): string[] {
  const words = command.slice(0, 4000).match(/(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>="'\\])+/g) ?? [];
  return words.map((word) => word.replace(/["']|\\(?=.)/g, "").replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, userHome))
    .filter((word) => /^(?:\.\.)?\//.test(word));
}

/** The projects whose files these steps changed, or named in a command. `cwd` is the session's launch folder. */
export function workProjects(
  steps: WorkStep[],
  cwd: string,
  projectOf: (path: string) => string | undefined,
): string[] {
  const paths = steps.flatMap(({ kind, subject, hasFailed }) => {
    if (kind === "changed") return hasFailed ? [] : [subject];
    return kind === "ran" || kind === "typed" ? pathsIn(subject) : [];
  });
  return [...new Set(paths.flatMap((path) => projectOf(resolve("/", cwd, path)) ?? []))];
}
