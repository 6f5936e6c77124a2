/** What the model is told about a protected path, and what would work instead. @module */
import { basename, relative } from "path";
import { clip, oneLine, shellWord } from "../../../home/text.ts";
import { LIMITS } from "../limits.ts";
import { UNKNOWN } from "../unknown.ts";
import type { Use } from "./access.ts";
import type { Fence } from "./protected_paths.ts";

/** Part of a command, fit to quote in a reason. */
export function shown(text: string): string {
  return clip(oneLine(text.slice(0, 1000).replaceAll(UNKNOWN, "…")), 300);
}

interface Hit {
  program: string;
  use: Use;
  fence: Fence;
  home: string;
  path: string;
  /** The folder that the program was given, when the path lies below it. */
  below?: string;
}

const VERBS: Record<Use, string> = {
  read: "read",
  scan: "read",
  write: "write",
  alter: "change",
  remove: "move or remove",
  rename: "move",
};

function wayOut({ use, fence, path, below }: Hit): string {
  if (use === "scan" && below !== undefined) {
    const top = shown(shellWord(relative(below, path).split("/")[0]!));
    return `Name the folders that you need, or leave it out. To search, \`git grep PATTERN\` reads only tracked files, ` +
      `and \`rg PATTERN${top.startsWith(".") ? "" : ` -g '!${basename(top)}'`}\` skips hidden and ignored ones.`;
  }
  if (below !== undefined) return "Name the files or folders that you mean, so that this one is left out.";
  if (fence.access === "write") {
    return "Reading it is fine. Tell the user what to change, and they can do it themselves.";
  }
  if (fence.kind === "secret") {
    return "`kevin secret list` names the keys, Kevin's tools use them, and the user sets one with `kevin secret set`.";
  }
  const sample = basename(path).startsWith(".env") ? " `.env.example` can be read and written." : "";
  return `Listing or naming it is fine (\`ls -l\`).${sample} Ask the user for what you need from it.`;
}

/** The reason for objecting to a tree in which a protected file can be neither found nor ruled out. */
export function largeTreeReason(program: string, fence: Fence): string {
  return `\`${
    shown(program)
  }\` would go through a tree that is past the guard's limit of ${LIMITS.names} names, and the ` +
    `rest may hold a file under the rule ${fence.rule}. Name smaller folders, or pick the files by name.`;
}

/** The reason for objecting to a use of a path. */
export function pathReason(hit: Hit): string {
  const { program, use, fence, home, path } = hit;
  const deed = `\`${shown(program)}\` would ${VERBS[use]} ${
    shown(path.startsWith(`${home}/`) ? path.slice(home.length + 1) : path)
  }`;
  if (fence.decision === "ask") return `${deed}, and the rule ${fence.rule} asks first.`;
  const why = {
    secret: "which holds Kevin's secrets",
    policy: "which is part of the agent's own policy or install",
    rule: `which the rule ${fence.rule} denies`,
  }[fence.kind];
  return `${deed}, ${why}. ${wayOut(hit)}`;
}
