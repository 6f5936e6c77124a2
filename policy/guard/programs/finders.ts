/**
 * `find` and `fd`. Only protected paths matter to the guard, so it models their output as the protected paths and
 * parent folders that match, plus one unknown name for all other files.
 * @module
 */
import { basename, dirname } from "path";
import { realPathOf } from "../paths/access.ts";
import { protectedBelow } from "../paths/walk.ts";
import { concatStreams, type Stream, UNKNOWN } from "../unknown.ts";
import { type FindAction, type FindEntry, parseExpression } from "./find_expression.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { orCwd, parseOptions } from "./options.ts";
import { streamOfLines } from "./printers.ts";

function findMatches(call: Invocation, roots: string[], words: string[], followsLinks: boolean): {
  actions: FindAction[];
  pathsFor(action: FindAction): string[];
} {
  const { check } = call;
  const { actions, evaluate } = parseExpression(words, check.budget);
  const depth = (option: string): number => Number(words[words.indexOf(option) + 1 || -1]);
  const [deepest, shallowest] = [depth("-maxdepth"), depth("-mindepth")];
  const found = new Map(actions.map((action) => [action, [] as string[]]));
  const pruned = new Map<string, boolean>();
  /** Evaluates an entry once, and returns whether `find` is certain not to descend into it. */
  const stopsAt = (entry: FindEntry, level: number): boolean => {
    if (level > deepest) return true;
    if (!pruned.has(entry.path) && !(level < shallowest)) {
      check.budget.spend(words.length >> 3);
      pruned.set(entry.path, false);
      evaluate(entry, 1, (action, certainty) => {
        if (action.name === "-prune") pruned.set(entry.path, certainty === 1);
        else found.get(action)!.push(entry.path);
      });
    }
    return pruned.get(entry.path) ?? false;
  };
  const isPruned = (path: string): boolean => {
    let isCertain = false;
    evaluate({ path, kind: "folder" }, 1, ({ name }, certainty) => isCertain ||= name === "-prune" && certainty === 1);
    return isCertain;
  };
  const prunes = words.includes("-prune") && !(shallowest > 1);
  const namePatterns = words.filter((_, index) => /^-i?(name|path|wholename)$/.test(words[index - 1] ?? ""));
  const walk = (root: string): void => {
    const real = realPathOf(call, root);
    const below = (relative: string): string => `${root.replace(/\/$/, "")}/${relative}`;
    const rootKind = check.disk.kind(real);
    if (stopsAt({ path: root, kind: rootKind }, 0) || rootKind === "file") return;
    const enters = (relative: string): boolean =>
      !(relative.split("/").length >= deepest) && !(prunes && isPruned(below(relative)));
    for (const { relative, kind } of protectedBelow(check, real, "write", { followsLinks, enters, namePatterns })) {
      const names = relative.split("/");
      names.some((_, index) => {
        const path = below(names.slice(0, index + 1).join("/"));
        return stopsAt({ path, kind: index < names.length - 1 ? "folder" : kind }, index + 1);
      });
    }
    for (const paths of found.values()) paths.push(below(UNKNOWN));
  };
  let hasWalked = false;
  return {
    actions,
    pathsFor(action): string[] {
      if (!hasWalked) roots.forEach(walk);
      hasWalked = true;
      return found.get(action)!;
    },
  };
}

function find(call: Invocation): Stream {
  const start = call.args.findIndex((arg) => !/^-([HLPEXdsx]|O\d)$/.test(arg));
  const args = start < 0 ? [] : call.args.slice(start);
  const end = args.findIndex((arg) => /^(-.|[(!]$)/.test(arg));
  const [roots, words] = end < 0 ? [args, []] : [args.slice(0, end), args.slice(end)];
  const followsLinks = call.args.slice(0, start).includes("-L") || words.includes("-follow");
  const { actions, pathsFor } = findMatches(call, orCwd(roots), words, followsLinks);
  const output: Stream[] = [];
  for (const action of actions) {
    const { name, words } = action;
    if (/^-f(print|ls)/.test(name)) call.use("write", words[0] ?? "");
    if (name.startsWith("-print")) output.push(streamOfLines(() => pathsFor(action)));
    // `-delete` removes only empty folders, so each path is judged alone and not as a whole tree.
    if (name === "-delete") {
      call.use("write", pathsFor(action).map((path) => realPathOf(call, dirname(path)) + `/${basename(path)}`));
    }
    if (!/^-(exec|ok)/.test(name)) continue;
    for (const path of [...pathsFor(action), UNKNOWN]) {
      const [cwd, given] = name.endsWith("dir") ? [dirname(path), `./${basename(path)}`] : [undefined, path];
      output.push(call.run(words.map((word) => word.replaceAll("{}", () => given)), { cwd }));
    }
  }
  return concatStreams(output);
}

/** Judges `fd` as a `find` command that lists at least the same files. */
function fd(call: Invocation): Stream {
  const split = call.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const command = split < 0 ? [] : call.args.slice(split + 1).filter((word) => word !== ";");
  const own = call.args.slice(0, split < 0 ? undefined : split);
  const valued = "e extension t type d max-depth E exclude S size";
  const { operands: [pattern, ...roots], has, values } = parseOptions(own, valued);
  const anyOf = (tests: string[][]): string[] =>
    tests.length ? ["(", ...tests.flatMap((t) => ["-o", ...t]).slice(1), ")"] : [];
  return call.run([
    ...["find", ...roots],
    ...has("H hidden u unrestricted") ? [] : ["-not", "-path", "*/.*"],
    ...values("E exclude").flatMap((glob) => ["-not", "-name", glob, "-not", "-path", `*/${glob}/*`]),
    ...anyOf(values("e extension").map((extension) => ["-name", `*.${extension}`])),
    ...anyOf(values("t type").map((type) => ["-type", type[0] ?? ""])),
    ...pattern === undefined
      ? []
      : has("g glob")
      ? ["-name", pattern]
      : ["-iregex", `.*${pattern.replace(/^\^/, "/")}.*`.replace("$.*", "")],
    ...command.length === 0
      ? []
      : ["-exec", ...command, ...command.some((word) => word.includes("{}")) ? [] : ["{}"], ";"],
  ]);
}

export const FINDERS: ProgramModels = { "find bfs": find, "fd fdfind": fd };
