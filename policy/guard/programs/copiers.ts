/** Programs that copy, move and link files. @module */
import { basename, dirname } from "path";
import { isWithin } from "../../../home/disk.ts";
import { entryKindOf, joinToCwd, realPathOf } from "../paths/access.ts";
import { childPath } from "../paths/disk_view.ts";
import type { ScanOptions } from "../paths/scan_options.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { type ParsedOptions, parseOptions } from "./options.ts";

/**
 * Pairs each source with its target path. `merges` tells whether a source's contents go straight into the target
 * folder.
 */
function sourcesAndTargets(
  call: Invocation,
  { operands, has, values }: ParsedOptions,
  merges = (_: string): boolean => false,
): string[][] {
  const [folder] = values("t target-directory");
  const sources = folder !== undefined || operands.length < 2 ? operands : operands.slice(0, -1);
  const target = folder ?? (operands.length < 2 ? "." : operands.at(-1)!);
  const isFolder = folder !== undefined || sources.length > 1 || target.endsWith("/") ||
    entryKindOf(call, target) === "folder";
  const goesInside = (source: string): boolean =>
    isFolder && !has("T no-target-directory") && !merges(source) && !/(^|\/)\.\.?\/?$/.test(source);
  const name = (source: string): string => has("parents") ? source : basename(source);
  const parent = target.replace(/(?<=.)\/$/, "");
  return sources.map((source) => [source, goesInside(source) ? childPath(parent, name(source)) : target]);
}

/**
 * Judges writing a file or folder to `target`, including any file in that folder that would land on a protected path.
 */
function judgeTarget(call: Invocation, source: string, target: string): void {
  const { protections, disk } = call.check;
  call.use("write", target);
  const [from, to] = [realPathOf(call, source), realPathOf(call, target)];
  const content = call.content(source);
  if (content) disk.written.set(to, content);
  if (source === "" || disk.kind(from) !== "folder") return;
  const named = protections.all("write").filter(({ base, glob }) => glob === undefined && isWithin(base, to));
  for (const { base } of named) {
    const relative = base.slice(childPath(to, "").length);
    if (relative && disk.kind(childPath(from, relative))) call.use("write", childPath(to, relative));
  }
  disk.make(to);
}

/**
 * Judges making links. A symbolic link counts as reading its target. A hard link counts as writing it, since edits go
 * through.
 */
function judgeLinks(call: Invocation, pairs: string[][], isSymbolic: boolean): void {
  const { disk } = call.check;
  for (const [source = "", name = ""] of pairs) {
    const path = disk.real(joinToCwd(call.cwd, name), false);
    call.use(isSymbolic ? "read" : "write", isSymbolic ? joinToCwd(dirname(path), source) : source);
    call.use(disk.kind(path) === "link" ? "remove" : "write", name);
    if (isSymbolic) disk.make(path, source);
  }
}

function cp(call: Invocation): void {
  const parsed = parseOptions(call.args, "t target-directory S suffix m mode o owner g group");
  const { has, operands } = parsed;
  if (call.program === "install" && has("d directory")) return call.use("write", operands);
  const pairs = sourcesAndTargets(call, parsed);
  if (call.program === "cp" && has("s symbolic-link l link")) judgeLinks(call, pairs, has("s symbolic-link"));
  const isRecursive = has("r R a recursive archive") || call.program === "ditto";
  for (const [source = "", target = ""] of pairs) {
    call.use(isRecursive ? "scan" : "read", source, { followsLinks: has("L dereference") });
    judgeTarget(call, source, target);
  }
}

/** Whether a path is on another machine, as in `host:path` or `s3://bucket`. */
export function isRemote(path: string): boolean {
  return /^[^/]+:/.test(path);
}

function rsync(call: Invocation): void {
  const valued = call.program === "scp"
    ? "P i o F l c J S"
    : "e rsh exclude include f filter exclude-from include-from files-from password-file log-file port chmod chown";
  const parsed = parseOptions(call.args, valued);
  const { has, values, operands } = parsed;
  call.use("read", values("exclude-from include-from files-from"));
  call.use("write", values("log-file"));
  if (operands.length < 2 || has("n dry-run list-only")) return;
  const scanOptions: ScanOptions = {
    followsLinks: call.program === "scp" || has("L copy-links"),
    except: has("include") ? values("exclude").filter((pattern) => pattern !== "*") : values("exclude"),
    only: values("exclude").includes("*") ? values("include").filter((pattern) => !pattern.endsWith("/")) : [],
  };
  // Here -t and -T do not name the target.
  const operandsOnly = { ...parsed, has: () => false, values: () => [] };
  const pairs = sourcesAndTargets(call, operandsOnly, (source) => source.endsWith("/"));
  for (const [source = "", target = ""] of pairs) {
    if (!isRemote(source)) call.use(has("r a recursive archive") ? "scan" : "read", source, scanOptions);
    if (has("remove-source-files")) call.use("remove", source, scanOptions);
    if (isRemote(target)) continue;
    judgeTarget(call, source, target);
    if (call.args.some((arg) => arg.startsWith("--del"))) call.use("alter", target, scanOptions);
  }
}

export const COPIERS: ProgramModels = {
  "cp install ditto copy-item": cp,
  "mv move-item rename-item"(call): void {
    const parsed = parseOptions(call.args, "t target-directory S suffix");
    for (const [source = "", target = ""] of sourcesAndTargets(call, parsed)) {
      const { disk, home } = call.check;
      call.use(isWithin(realPathOf(call, target), home) ? "rename" : "remove", source);
      judgeTarget(call, source, target);
      const isLink = disk.kind(disk.real(joinToCwd(call.cwd, source), false)) === "link";
      if (isLink) disk.make(realPathOf(call, target), realPathOf(call, source));
    }
  },
  "ln link"(call): void {
    const parsed = parseOptions(call.args, "t target-directory S suffix");
    // With -n, a link to a folder is replaced and not entered.
    const replaces = parsed.has("n h no-dereference") &&
      call.check.disk.kind(joinToCwd(call.cwd, parsed.operands.at(-1) ?? "")) === "link";
    const pairs = sourcesAndTargets(call, parsed, () => replaces);
    const sourceOf = (source: string): string => parsed.has("r relative") ? joinToCwd(call.cwd, source) : source;
    judgeLinks(call, pairs.map(([source, name]) => [sourceOf(source!), name!]), parsed.has("s symbolic"));
  },
  "rsync scp": rsync,
};
