/** Copies the ignored files that a checkout needs, such as `.env`. No reply includes their text. @module */
import { dirname, join } from "path";
import { ifPresent, stat } from "../../home/disk.ts";
import { accessibleRealPath, denyingRule } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { gitStatus } from "./git.ts";
import type { Checkout } from "./repository.ts";

/** Lists further ignored files to copy, in the syntax of `.gitignore`. */
const INCLUDE_FILE = ".worktreeinclude";
const MAX_FILES = 200;
const MAX_BYTES = 64 * 1024 * 1024;

export interface CopyResult {
  copied: string[];
  skipped: { path: string; reason: string }[];
}

/** A checkout's ignored `.env` files, and the ignored files that the repository's include file names. */
export async function localFiles({ git }: Checkout, repository: Checkout): Promise<string[]> {
  const status = await gitStatus(git, "--ignored=matching");
  const ignored = status.filter((line) => line.startsWith("!! ")).map((line) => line.slice(3));
  const include = join(repository.path, INCLUDE_FILE);
  const named = accessibleRealPath(include) === include && stat(include)?.isFile
    ? await git.items("ls-files", "-z", "--others", "--ignored", `--exclude-from=${include}`)
    : [];
  const isIgnored = (path: string): boolean =>
    ignored.some((entry) => entry.endsWith("/") ? path.startsWith(entry) : path === entry);
  return [
    ...new Set([...ignored.filter((path) => /(?:^|\/)\.env(?:rc|\.[^/]+)?$/.test(path)), ...named.filter(isIgnored)]),
  ];
}

/** The deny rule, if any, that hides `source` but would not hide its copy at `target`. */
export function exposedBy(policy: Policy, source: string, target: string): string | undefined {
  const rule = denyingRule(policy, source, "read");
  return rule && !denyingRule(policy, target, "read") ? rule : undefined;
}

async function reasonNotToCopy(
  policy: Policy,
  from: Checkout,
  to: Checkout,
  path: string,
): Promise<string | undefined> {
  const [source, target] = [join(from.path, path), join(to.path, path)];
  const rule = exposedBy(policy, source, target);
  if (rule) return `the rule ${rule} would not cover the copy`;
  if (accessibleRealPath(source) !== source) return "it is a link, or the policy keeps it from the server";
  if (accessibleRealPath(target) !== target || stat(target)) return "the branch has a file or link in its place";
  const info = stat(source);
  if (!info?.isFile || info.size > MAX_BYTES) return `it is not a file of up to ${MAX_BYTES >> 20} MiB`;
  if (await to.git.attempt("check-ignore", "--quiet", "--", `./${path}`) === undefined) {
    return "the branch does not ignore it";
  }
}

/** Copies these local files of a repository into a new worktree. */
export async function copyLocalFiles(
  policy: Policy,
  from: Checkout,
  to: Checkout,
  paths: string[],
): Promise<CopyResult> {
  const result: CopyResult = { copied: [], skipped: [] };
  for (const path of paths.slice(0, MAX_FILES)) {
    const reason = await reasonNotToCopy(policy, from, to, path);
    if (reason) {
      result.skipped.push({ path, reason });
      continue;
    }
    const [source, target] = [join(from.path, path), join(to.path, path)];
    const { mode, mtime } = Deno.statSync(source);
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeFileSync(target, Deno.readFileSync(source), { createNew: true, mode: mode! & 0o777 });
    // The copy keeps the original's time, so that `editedLocalFiles` can detect a later edit.
    Deno.utimeSync(target, mtime!, mtime!);
    result.copied.push(path);
  }
  if (paths.length > MAX_FILES) {
    result.skipped.unshift({
      path: `${paths.length - MAX_FILES} more`,
      reason: `${MAX_FILES} files are copied at most`,
    });
  }
  return result;
}

/** The local files that were written after the worktree was made, and that differ from the repository's. */
export async function editedLocalFiles(worktree: Checkout, repository: Checkout): Promise<string[]> {
  const made = Deno.statSync(join(worktree.path, ".git")).mtime!;
  const bytes = (path: string): string | undefined =>
    accessibleRealPath(path) === path ? ifPresent(() => Deno.readFileSync(path).toBase64()) : undefined;
  return (await localFiles(worktree, repository)).filter((path) => {
    const info = Deno.lstatSync(join(worktree.path, path));
    return info.isFile && info.mtime! >= made &&
      bytes(join(worktree.path, path)) !== bytes(join(repository.path, path));
  });
}
