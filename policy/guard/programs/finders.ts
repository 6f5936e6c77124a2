/**
 * `find` and `fd`. Of all that they would list, only the protected paths and their folders matter, so they are taken
 * to list those that pass their tests, and one unknown name for the rest.
 * @module
 */
import { basename, dirname } from "path";
import { realOf } from "../paths/access.ts";
import { protectedBelow } from "../paths/walk.ts";
import { type Stream, UNKNOWN } from "../unknown.ts";
import { type Entry, type FindAction, parseExpression } from "./find_expression.ts";
import type { Invocation, Programs } from "./invocation.ts";
import { parseOptions } from "./options.ts";
import { printing } from "./printing.ts";

function matches(call: Invocation, roots: string[], words: string[], followsLinks: boolean): {
  actions: FindAction[];
  pathsFor(action: FindAction): string[];
} {
  const { inquiry } = call;
  const { actions, evaluate } = parseExpression(words, inquiry.budget);
  const depth = (option: string): number => Number(words[words.indexOf(option) + 1 || -1]);
  const [deepest, shallowest] = [depth("-maxdepth"), depth("-mindepth")];
  const found = new Map(actions.map((action) => [action, [] as string[]]));
  const pruned = new Map<string, boolean>();
  /** Evaluates an entry once, and says whether `find` surely stops there. */
  const stopsAt = (entry: Entry, level: number): boolean => {
    if (level > deepest) return true;
    if (!pruned.has(entry.path) && !(level < shallowest)) {
      inquiry.budget.spend(words.length >> 3);
      pruned.set(entry.path, false);
      evaluate(entry, 1, (action, sureness) => {
        if (action.name === "-prune") pruned.set(entry.path, sureness === 1);
        else found.get(action)!.push(entry.path);
      });
    }
    return pruned.get(entry.path) ?? false;
  };
  const isPruned = (path: string): boolean => {
    let isSure = false;
    evaluate({ path, kind: "folder" }, 1, ({ name }, sureness) => isSure ||= name === "-prune" && sureness === 1);
    return isSure;
  };
  const prunes = words.includes("-prune") && !(shallowest > 1);
  const picks = words.filter((_, index) => /^-i?(name|path|wholename)$/.test(words[index - 1] ?? ""));
  const walk = (root: string): void => {
    const real = realOf(call, root);
    const below = (relative: string): string => `${root.replace(/\/$/, "")}/${relative}`;
    if (stopsAt({ path: root, kind: inquiry.fences.disk.kind(real) }, 0)) return;
    if (inquiry.fences.disk.kind(real) === "file") return;
    const enters = (relative: string): boolean =>
      !(relative.split("/").length >= deepest) && !(prunes && isPruned(below(relative)));
    for (const { relative, kind } of protectedBelow(inquiry, real, "write", { followsLinks, enters, picks })) {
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
  const { actions, pathsFor } = matches(call, roots.length > 0 ? roots : ["."], words, followsLinks);
  const output: Stream[] = [];
  for (const action of actions) {
    const { name, words } = action;
    if (/^-f(print|ls)/.test(name)) call.use("write", words[0] ?? "");
    if (name.startsWith("-print")) output.push(printing(() => pathsFor(action)));
    // A folder goes only once it is empty, so its contents decide.
    if (name === "-delete") {
      call.use(
        "write",
        pathsFor(action).map((path) => realOf(call, dirname(path)) + `/${basename(path)}`),
      );
    }
    if (!/^-(exec|ok)/.test(name)) continue;
    for (const path of [...pathsFor(action), UNKNOWN]) {
      const [cwd, given] = name.endsWith("dir") ? [dirname(path), `./${basename(path)}`] : [undefined, path];
      output.push(call.run(words.map((word) => word.replaceAll("{}", () => given)), { cwd }));
    }
  }
  return () => output.map((stream) => stream()).join("");
}

/** Judges `fd` as the `find` that lists at least as much. */
function fd(call: Invocation): Stream {
  const split = call.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const command = split < 0 ? [] : call.args.slice(split + 1).filter((word) => word !== ";");
  const own = call.args.slice(0, split < 0 ? undefined : split);
  const { operands: [pattern, ...roots], has, values } = parseOptions(
    own,
    "e extension t type d max-depth E exclude S size",
  );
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

/** Programs that list a tree and act on what they find. */
export const FINDERS: Programs = { "find bfs": find, "fd fdfind": fd };
