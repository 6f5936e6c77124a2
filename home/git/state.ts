/** What a few small files in `.git` say about a repository. It loads no git library, so a hook can afford it. @module */
import { join, resolve } from "path";
import { ifPresent, readFile, stat } from "../disk.ts";
import { configSections } from "./config_text.ts";

/** The files that git keeps while a command has stopped halfway, each with that command. */
const STOPPED_COMMANDS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  "MERGE_HEAD": "merge",
  "CHERRY_PICK_HEAD": "cherry-pick",
  "REVERT_HEAD": "revert",
} as const;

/** The git folder of the repository at `root`, or `undefined` when it has none. */
export function gitFolder(root: string): string | undefined {
  const path = join(root, ".git");
  const info = stat(path);
  if (!info?.isFile) return info && path;
  const elsewhere = /^gitdir: (.+)/.exec(readFile(path) ?? "")?.[1];
  return elsewhere && resolve(root, elsewhere.trim());
}

/** The branch that is checked out, or `undefined` when HEAD is detached. */
export function currentBranch(gitdir: string): string | undefined {
  return /^ref: refs\/heads\/(\S+)/.exec(readFile(join(gitdir, "HEAD")) ?? "")?.[1];
}

/** The commit that a full ref, such as `refs/heads/main`, points to. */
export function readRef(gitdir: string, ref: string): string | undefined {
  const loose = readFile(join(gitdir, ref))?.trim();
  if (loose) return loose.startsWith("ref: ") ? readRef(gitdir, loose.slice(5)) : loose;
  const line = readFile(join(gitdir, "packed-refs"))?.split("\n").find((line) => line.endsWith(` ${ref}`));
  return line?.split(" ")[0];
}

/** The commit that HEAD points to, on a branch or not. A new repository has none. */
export function currentTip(gitdir: string): string | undefined {
  return readRef(gitdir, "HEAD");
}

/** The git command, such as `rebase`, that is under way or has stopped at a conflict. */
export function stoppedCommand(gitdir: string): string | undefined {
  return Object.entries(STOPPED_COMMANDS).find(([name]) => stat(join(gitdir, name)))?.[1];
}

/** One move of a ref: the commits before and after, the time in milliseconds, and what moved it. */
export interface ReflogEntry {
  from: string;
  commit: string;
  time: number;
  action: string;
}

/** A ref's reflog, oldest first. */
export function readReflog(gitdir: string, ref: string): ReflogEntry[] {
  const text = ifPresent(() => Deno.readTextFileSync(join(gitdir, "logs", ref))) ?? "";
  return [...text.matchAll(/^(\w+) (\w+) [^\t\n]*> (\d+) \S+\t?([^:\n]*)/gm)]
    .map(([, from, commit, seconds, action]) => ({
      from: from!,
      commit: commit!,
      time: Number(seconds) * 1000,
      action: action!,
    }));
}

/** The ref under which the remote's copy of a branch is kept, if the repository has a remote. */
export function trackingRef(gitdir: string, branch: string): string | undefined {
  const config = ifPresent(() => Deno.readTextFileSync(join(gitdir, "config"))) ?? "";
  const section = configSections(config, `branch "${branch}"`).join("\n");
  const remote = /^[ \t]*remote *= *(\S+)/m.exec(section)?.[1] ?? /^\[remote "(.+)"\]/m.exec(config)?.[1];
  return remote && `refs/remotes/${remote}/${/refs\/heads\/(\S+)/.exec(section)?.[1] ?? branch}`;
}

/** The size and modification time that the index has for each file, unless it is in its compressed fourth version. */
export function indexedFiles(gitdir: string): Map<string, { size: number; seconds: number }> | undefined {
  const bytes = ifPresent(() => Deno.readFileSync(join(gitdir, "index")));
  const view = bytes && new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!view || view.byteLength < 12 || view.getUint32(4) > 3) return undefined;
  const [files, decoder] = [new Map<string, { size: number; seconds: number }>(), new TextDecoder()];
  // An entry is 62 bytes, or 64 with extended flags, then its path, then NULs up to a multiple of eight.
  for (let at = 12, left = view.getUint32(8); left > 0 && at + 64 < bytes.length; left--) {
    const start = at + (view.getUint16(at + 60) & 0x4000 ? 64 : 62);
    const end = bytes.indexOf(0, start);
    files.set(decoder.decode(bytes.subarray(start, end)), {
      size: view.getUint32(at + 36),
      seconds: view.getUint32(at + 8),
    });
    at += (end - at + 8) & ~7;
  }
  return files;
}
