/** The messages that tell the model why a path is protected, and what to do instead. @module */
import { basename, relative } from "path";
import { clip, oneLine, shellWord } from "../../../home/text.ts";
import type { HostAdvice } from "../call.ts";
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

/** What to do in place of writing the home's `.git`. */
export const HISTORY_ADVICE = "The home's `.git` is read-only to you: commit with the `history_save` tool. " +
  "`git status`, `diff` and `log` work, and so does git in any other repository.";

/** How to have a write approved on a host that cannot ask for the guard. */
export function askAdvice(advice: HostAdvice | undefined, limit: "read" | "deny" | undefined): string | undefined {
  if (!advice || limit === "deny") return undefined;
  const command = limit ? `a shell command that has ${advice.writes}` : `\`${advice.askPrefix.join(" ")} sh -c '…'\``;
  return `Make the change with ${command}, and the user will be asked.`;
}

function advice({ use, protection, path, below }: ProtectedHit): string {
  if (use === "scan" && below !== undefined) {
    const top = forReason(shellWord(relative(below, path).split("/")[0]!));
    return `Name the folders that you need, or leave it out. To search, \`git grep PATTERN\` reads only tracked files, ` +
      `and \`rg PATTERN${top.startsWith(".") ? "" : ` -g '!${basename(top)}'`}\` skips hidden and ignored ones.`;
  }
  if (below !== undefined) return "Name the files or folders that you mean, so that this one is left out.";
  if (protection.kind === "git") return HISTORY_ADVICE;
  if (protection.kind === "records") {
    return "Reading it is fine. Use `lesson`, `lesson_retire`, `capture`, the task tools or the `knowledge-compile` skill.";
  }
  if (protection.kind === "credential") {
    return "Public keys and `known_hosts` can be read, and SSH can use a key that the user has loaded into an ssh-agent. " +
      "For anything else that needs it, ask the user.";
  }
  if (protection.access === "write") {
    return "Reading it is fine. Tell the user what to change, and they can do it themselves.";
  }
  if (protection.kind === "secret") {
    return "`kevin secret list` names the keys, Kevin's tools use them, and the user sets one with `kevin secret set`.";
  }
  const sample = basename(path).startsWith(".env") ? " Templates such as `.env.example` can be read and written." : "";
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
  if (protection.kind === "instructions") return `${attempt}, which later sessions obey, so the user must approve it.`;
  if (protection.decision === "ask") return `${attempt}, and the rule ${protection.rule} asks first.`;
  const why = {
    secret: "which holds Kevin's secrets",
    policy: "which is part of the agent's own policy or install",
    credential: "which holds the user's own credentials",
    records: "which later sessions rely on, so only Kevin's tools and the user write it",
    git: "which is part of the home's git folder",
  }[protection.kind as string] ?? `which the rule ${protection.rule} denies`;
  return `${attempt}, ${why}. ${advice(hit)}`;
}
