/** A cheap, generous guess at whether a tool call reaches a new repository, which spares most calls the CLI. @module */
import type { EngineInterface } from "claude-code";
import { upwards } from "./kevin.ts";

/** Past this many folders, asking the CLI is cheaper than looking. */
const MAX_FOLDERS = 200;

/** What a tool call names: a file tool's path, or a shell command. */
export type Touch = { cwd: string; path: string } | { cwd: string; command: string };

function absolute(base: string, path: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${base}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

/** A command's words, and those inside its quotes too, since they may be a command themselves. */
function wordsOf(command: string): string[] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|()<>=`])+/g) ?? [];
  return words.flatMap((word) => {
    const bare = word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3");
    return bare !== word && /\s/.test(bare) ? [bare, ...wordsOf(bare)] : [bare];
  });
}

function guessedPaths(touch: Touch, userHome: string): string[] {
  const bases = new Set([touch.cwd]);
  const words = "path" in touch ? [touch.path] : wordsOf(touch.command);
  const hasVariables = words.some((word) => /^\$\{?(?!HOME|PWD)\w+\}?\//.test(word));
  const paths = new Set(bases);
  for (const [index, word] of words.entries()) {
    const path = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => userHome).replace(/^\$\{?PWD\}?/, ".");
    // A later path may be relative to a folder that follows `cd`, or to one that a variable holds.
    const isBase = /^(cd|pushd)$/.test(words[index - 1] ?? "") || (hasVariables && path.includes("/"));
    for (const full of [...bases].map((base) => absolute(base, path.replace(/^\$\{?\w+\}?\//, "")))) {
      paths.add(full);
      if (isBase) bases.add(full);
    }
    if (paths.size > MAX_FOLDERS) break;
  }
  return [...paths];
}

/** Whether a call may touch a repository that is not among the `known` real roots. */
export async function mayBeNew($: EngineInterface, touch: Touch, known: ReadonlySet<string>): Promise<boolean> {
  const folders = [...new Set(guessedPaths(touch, await $.env.get("HOME") ?? "").flatMap(upwards))];
  if (folders.length > MAX_FOLDERS) return true;
  const reals = await Promise.all(
    folders.map((folder) => $.fs.stat(folder, { resolve: true }).then(({ realPath }) => realPath ?? "", () => "")),
  );
  const unknown = [...new Set(reals.flatMap(upwards))].filter((folder) => !known.has(folder));
  const found = await Promise.all(unknown.map((folder) => $.fs.exists(`${folder}/.git`).catch(() => false)));
  return found.includes(true);
}
