/** Guesses whether a tool call touches a new repository, erring towards yes, so most calls skip the CLI. @module */
import type { EngineInterface } from "claude-code";
import { pathAndParents } from "./kevin.ts";

/** With more folders than this, running the CLI is cheaper than checking each one. */
const MAX_FOLDERS = 200;

/** What a tool call names: a file tool's path, or a shell command. */
export type CallTarget = { cwd: string; path: string } | { cwd: string; command: string };

function resolvePath(base: string, path: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${base}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

/** A command's words. Quoted text is split as well, because it may be a command itself. */
function shellWords(command: string): string[] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|()<>=`])+/g) ?? [];
  return words.flatMap((word) => {
    const bare = word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3");
    return bare !== word && /\s/.test(bare) ? [bare, ...shellWords(bare)] : [bare];
  });
}

function guessedPaths(target: CallTarget, userHome: string): string[] {
  const bases = new Set([target.cwd]);
  const words = "path" in target ? [target.path] : shellWords(target.command);
  const hasVariables = words.some((word) => /^\$\{?(?!HOME|PWD)\w+\}?\//.test(word));
  const paths = new Set(bases);
  for (const [index, word] of words.entries()) {
    const path = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => userHome).replace(/^\$\{?PWD\}?/, ".");
    // A later path may be relative to a folder that follows `cd`, or to one that a variable holds.
    const isBase = /^(cd|pushd)$/.test(words[index - 1] ?? "") || (hasVariables && path.includes("/"));
    for (const full of [...bases].map((base) => resolvePath(base, path.replace(/^\$\{?\w+\}?\//, "")))) {
      paths.add(full);
      if (isBase) bases.add(full);
    }
    if (paths.size > MAX_FOLDERS) break;
  }
  return [...paths];
}

/** Whether a call may touch a repository that is not among the `known` real roots. */
export async function mayTouchNewRepository(
  $: EngineInterface,
  target: CallTarget,
  known: ReadonlySet<string>,
): Promise<boolean> {
  const folders = [...new Set(guessedPaths(target, await $.env.get("HOME") ?? "").flatMap(pathAndParents))];
  if (folders.length > MAX_FOLDERS) return true;
  const reals = await Promise.all(
    folders.map((folder) => $.fs.stat(folder, { resolve: true }).then(({ realPath }) => realPath ?? "", () => "")),
  );
  const unknown = [...new Set(reals.flatMap(pathAndParents))].filter((folder) => !known.has(folder));
  const found = await Promise.all(unknown.map((folder) => $.fs.exists(`${folder}/.git`).catch(() => false)));
  return found.includes(true);
}
