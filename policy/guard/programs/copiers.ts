/** Programs that put files from one place in another. @module */
import { basename, dirname } from "path";
import { isWithin } from "../../../home/disk.ts";
import { absolute, realOf } from "../paths/access.ts";
import { child } from "../paths/disk_view.ts";
import type { Reach } from "../paths/reach.ts";
import type { Invocation, Programs } from "./invocation.ts";
import { type Options, parseOptions } from "./options.ts";

/** Each source with the path that it gets. `merges` says of a source that its contents go straight into the target. */
function placed(
  call: Invocation,
  { operands, has, values }: Options,
  merges = (_: string): boolean => false,
): string[][] {
  const [folder] = values("t target-directory");
  const sources = folder !== undefined || operands.length < 2 ? operands : operands.slice(0, -1);
  const target = folder ?? (operands.length < 2 ? "." : operands.at(-1)!);
  const isFolder = folder !== undefined || sources.length > 1 || target.endsWith("/") ||
    call.inquiry.fences.disk.kind(realOf(call, target)) === "folder";
  const goesInside = (source: string): boolean =>
    isFolder && !has("T no-target-directory") && !merges(source) && !/(^|\/)\.\.?\/?$/.test(source);
  const name = (source: string): string => has("parents") ? source : basename(source);
  return sources.map((
    source,
  ) => [source, goesInside(source) ? child(target.replace(/(?<=.)\/$/, ""), name(source)) : target]);
}

/** Judges the arrival of a file or folder at `target`, and of whatever in that folder lands on a protected path. */
function arrive(call: Invocation, source: string, target: string): void {
  const { fences } = call.inquiry;
  call.use("write", target);
  const [from, to] = [realOf(call, source), realOf(call, target)];
  const content = call.content(source);
  if (content) fences.disk.written.set(to, content);
  if (source === "" || fences.disk.kind(from) !== "folder") return;
  const named = fences.all("write").filter(({ base, glob }) => glob === undefined && isWithin(base, to));
  for (
    const relative of named.map(({ base }) => base.slice(child(to, "").length))
  ) {
    if (relative && fences.disk.kind(child(from, relative))) call.use("write", child(to, relative));
  }
  fences.disk.make(to);
}

/** A link is another name for its target. Through a hard one, a file can be changed as well as read. */
function link(call: Invocation, pairs: string[][], isSymbolic: boolean): void {
  const { disk } = call.inquiry.fences;
  for (const [source = "", name = ""] of pairs) {
    const path = disk.real(absolute(call.cwd, name), false);
    call.use(isSymbolic ? "read" : "write", isSymbolic ? absolute(dirname(path), source) : source);
    call.use(disk.kind(path) === "link" ? "remove" : "write", name);
    if (isSymbolic) disk.make(path, source);
  }
}

function cp(call: Invocation): void {
  const parsed = parseOptions(call.args, "t target-directory S suffix m mode o owner g group");
  const { has, operands } = parsed;
  if (call.program === "install" && has("d directory")) return call.use("write", operands);
  const pairs = placed(call, parsed);
  if (call.program === "cp" && has("s symbolic-link l link")) link(call, pairs, has("s symbolic-link"));
  const isRecursive = has("r R a recursive archive") || call.program === "ditto";
  for (const [source = "", target = ""] of pairs) {
    call.use(isRecursive ? "scan" : "read", source, { followsLinks: has("L dereference") });
    arrive(call, source, target);
  }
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
  const isRemote = (path: string): boolean => /^[^/]+:/.test(path);
  const reach: Reach = {
    followsLinks: call.program === "scp" || has("L copy-links"),
    except: has("include") ? values("exclude").filter((pattern) => pattern !== "*") : values("exclude"),
    only: values("exclude").includes("*") ? values("include").filter((pattern) => !pattern.endsWith("/")) : [],
  };
  // Here -t and -T do not name the target.
  const pairs = placed(call, { ...parsed, has: () => false, values: () => [] }, (source) => source.endsWith("/"));
  for (const [source = "", target = ""] of pairs) {
    if (!isRemote(source)) call.use(has("r a recursive archive") ? "scan" : "read", source, reach);
    if (has("remove-source-files")) call.use("remove", source, reach);
    if (isRemote(target)) continue;
    arrive(call, source, target);
    if (call.args.some((arg) => arg.startsWith("--del"))) call.use("alter", target, reach);
  }
}

/** Programs that copy, move and link. */
export const COPIERS: Programs = {
  "cp install ditto copy-item": cp,
  "mv move-item rename-item"(call): void {
    for (const [source = "", target = ""] of placed(call, parseOptions(call.args, "t target-directory S suffix"))) {
      const { disk, home } = call.inquiry.fences;
      call.use(isWithin(realOf(call, target), home) ? "rename" : "remove", source);
      arrive(call, source, target);
      const isLink = disk.kind(disk.real(absolute(call.cwd, source), false)) === "link";
      if (isLink) disk.make(realOf(call, target), realOf(call, source));
    }
  },
  "ln link"(call): void {
    const parsed = parseOptions(call.args, "t target-directory S suffix");
    // With -n, a link to a folder is replaced and not entered.
    const replaces = parsed.has("n h no-dereference") &&
      call.inquiry.fences.disk.kind(absolute(call.cwd, parsed.operands.at(-1) ?? "")) === "link";
    const pairs = placed(call, parsed, () => replaces);
    const sourceOf = (source: string): string => parsed.has("r relative") ? absolute(call.cwd, source) : source;
    link(call, pairs.map(([source, name]) => [sourceOf(source!), name!]), parsed.has("s symbolic"));
  },
  "rsync scp": rsync,
};
