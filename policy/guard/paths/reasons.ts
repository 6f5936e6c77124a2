/** The messages that tell the model why a path is protected, and what to do instead. @module */
import { basename, relative } from "path";
import { clip, oneLine, shellWord } from "../../../home/text.ts";
import { GUARD_LIMITS } from "../limits.ts";
import { UNKNOWN } from "../unknown.ts";
import type { PathUse } from "./access.ts";
import type { Protection } from "./protections.ts";

/** Shortens part of a command to one line that can be quoted in a reason. */
export function forReason(text: string): string {
  return clip(oneLine(text.slice(0, 1000).replaceAll(UNKNOWN, "…")), 300);
}

interface ProtectedHit {
  program: string;
  use: PathUse;
  protection: Protection;
  home: string;
  path: string;
  /** The folder that the program was given, when the path lies below it. */
  below?: string;
}

const VERBS: Record<PathUse, string> = {
  read: "read",
  scan: "read",
  write: "write",
  alter: "change",
  remove: "move or remove",
  rename: "move",
};

function advice({ use, protection, path, below }: ProtectedHit): string {
  if (use === "scan" && below !== undefined) {
    const top = forReason(shellWord(relative(below, path).split("/")[0]!));
    return `Name the folders that you need, or leave it out. To search, \`git grep PATTERN\` reads only tracked files, ` +
      `and \`rg PATTERN${top.startsWith(".") ? "" : ` -g '!${basename(top)}'`}\` skips hidden and ignored ones.`;
  }
  if (below !== undefined) return "Name the files or folders that you mean, so that this one is left out.";
  if (protection.access === "write") {
    return "Reading it is fine. Tell the user what to change, and they can do it themselves.";
  }
  if (protection.kind === "secret") {
    return "`kevin secret list` names the keys, Kevin's tools use them, and the user sets one with `kevin secret set`.";
  }
  const sample = basename(path).startsWith(".env") ? " `.env.example` can be read and written." : "";
  return `Listing or naming it is fine (\`ls -l\`).${sample} Ask the user for what you need from it.`;
}

/** The reason to give when a folder is too large to scan for protected files. */
export function largeTreeReason(program: string, protection: Protection): string {
  return `\`${
    forReason(program)
  }\` would go through a tree that is past the guard's limit of ${GUARD_LIMITS.names} names, and the ` +
    `rest may hold a file under the rule ${protection.rule}. Name smaller folders, or pick the files by name.`;
}

/** The reason to give when a program would use a protected path. */
export function pathReason(hit: ProtectedHit): string {
  const { program, use, protection, home, path } = hit;
  const attempt = `\`${forReason(program)}\` would ${VERBS[use]} ${
    forReason(path.startsWith(`${home}/`) ? path.slice(home.length + 1) : path)
  }`;
  if (protection.decision === "ask") return `${attempt}, and the rule ${protection.rule} asks first.`;
  const why = {
    secret: "which holds Kevin's secrets",
    policy: "which is part of the agent's own policy or install",
    rule: `which the rule ${protection.rule} denies`,
  }[protection.kind];
  return `${attempt}, ${why}. ${advice(hit)}`;
}
