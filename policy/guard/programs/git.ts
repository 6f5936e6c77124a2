/** Git: its global options, its aliases, and what each subcommand does with files. @module */
import { basename } from "path";
import { LAYOUT } from "../../../home/layout.ts";
import { entryKindOf, joinToCwd, realPathOf } from "../paths/access.ts";
import { childPath } from "../paths/disk_view.ts";
import { expandGlob } from "../paths/globs.ts";
import { HISTORY_ADVICE } from "../paths/reasons.ts";
import { patternWords } from "../rule_prefix.ts";
import { isKnown, type Stream, streamLines, UNKNOWN } from "../unknown.ts";
import { hasWildcard } from "../wildcard.ts";
import { streamOfFiles } from "./filters.ts";
import { aliasScript, gitConfig, judgeSetting, noteRemote, repositoryRoot, storedAlias } from "./git_config.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { isListed, orCwd, parseOptions } from "./options.ts";
import { streamOfLines } from "./printers.ts";
import { diffedPaths } from "./text_editors.ts";
import { judgeUnlisted } from "./unlisted.ts";

type Subcommand = (call: Invocation, args: string[], name?: string) => Stream | void;

const COMMAND_VARIABLES = "GIT_PAGER PAGER GIT_EDITOR EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF"
  .split(" ");
const LOG_VALUED = "S G grep author n format pretty since until output O";

/** The files that pathspecs name. Git expands their wildcards itself, and those match hidden names. */
function pathspecs(call: Invocation, specs: string[]): string[] {
  return specs.filter((spec) => !/^:([!^]|\(exclude)/.test(spec)).flatMap((spec) => {
    const path = spec.replace(/^:(\/|\([^)]*\))/, "");
    return hasWildcard(path) && /[^*/]/.test(path)
      ? [path, ...expandGlob(call.check, path, call.cwd, { matchesHidden: true })]
      : [path];
  });
}

/** Judges reading the operands, each of which is a path or `revision:path`. */
function readObjects(call: Invocation, operands: string[]): void {
  call.use("read", pathspecs(call, operands));
  for (const [, path] of operands.map((operand) => /^(?::\d|[^:]*):(?![!^(])(.+)$/s.exec(operand) ?? [])) {
    if (path) call.use("read", /^\.\.?\//.test(path) ? path : childPath(repositoryRoot(call) ?? call.cwd, path));
  }
}

const show: Subcommand = (call, args) => {
  const { operands, has, values } = parseOptions(args, `${LOG_VALUED} L contents`);
  call.use("write", values("output"));
  call.use("read", [...values("contents"), ...values("L").map((range) => range.replace(/^.*:/s, ""))]);
  const isSummary = has("stat name-only name-status numstat shortstat quiet") && !has("p patch");
  readObjects(call, isSummary ? operands.filter((operand) => operand.includes(":")) : operands);
  if (has("batch")) readObjects(call, streamLines(call.input));
  if (has("no-index") && !isSummary) call.use("scan", operands);
};

const restore: Subcommand = (call, args) => {
  const { operands, has, values } = parseOptions(args, "s source b B orphan");
  if (has("staged S") && !has("worktree W")) return;
  // An operand may be a branch name. Making it absolute skips the check for writes that were meant for the home.
  const paths = pathspecs(call, operands).map((path) => joinToCwd(call.cwd, path));
  call.use("write", paths);
  const source = values("s source")[0] ?? (args.indexOf("--") > 0 && !args[0]!.startsWith("-") ? args[0] : "HEAD");
  const { home } = call.check;
  if (source !== "HEAD" && paths.some((path) => realPathOf(call, path) === home)) {
    call.use("write", childPath(home, LAYOUT.settings));
  }
};

const remove: Subcommand = (call, args) => {
  const { operands, has } = parseOptions(args);
  if (!has("cached n dry-run")) call.use("remove", pathspecs(call, operands));
};

const withMessage: Subcommand = (call, args) => {
  const { operands, values } = parseOptions(args, "m message F file t template C c author date trailer");
  call.use("read", [...values("F file t template"), ...operands]);
};

const runsCommandAfter = (verb: string): Subcommand => (call, args) => {
  const [first, ...rest] = parseOptions(args, "", true).operands;
  const words = parseOptions(rest, "", true).operands;
  if (first === verb) words.length > 1 ? call.run(words) : call.shell(words[0] ?? "");
};

const runsOptionValues = (options: string): Subcommand => (call, args) => {
  for (const script of parseOptions(args, options).values(options)) call.shell(script);
};

const SUBCOMMANDS: Record<string, Subcommand> = {
  "status check-ignore check-attr branch reset remote fetch pull switch rev-list ls-tree ls-remote describe": () => {},
  "push shortlog reflog help version cherry-pick revert show-ref for-each-ref update-ref gc": () => {},
  "show diff cat-file blame annotate diff-tree diff-index diff-files format-patch hash-object": show,
  "log whatchanged": (call, args) => {
    const { has, values } = parseOptions(args, LOG_VALUED);
    if (has("p u patch L U unified word-diff cc")) show(call, args);
    call.use("write", values("output"));
  },
  "add stage": (call, args) => {
    const { operands, has } = parseOptions(args);
    if (!has("n dry-run")) {
      call.use(has("f force") ? "scan" : "read", pathspecs(call, orCwd(operands)));
    }
  },
  "commit tag notes merge": withMessage,
  "checkout restore checkout-index": restore,
  "merge-file": (call, args) => {
    const { operands, has } = parseOptions(args, "L");
    call.use("read", operands);
    if (!has("p stdout")) call.use("write", operands.slice(0, 1));
  },
  rm: remove,
  mv: (call, args) => call.run(["mv", ...args]),
  config: gitConfig,
  grep: (call, args) => {
    const { operands, has, values } = parseOptions(args, "e f A B C m max-depth");
    const paths = operands.slice(has("e f") ? 0 : 1);
    readObjects(call, [...values("f"), ...paths]);
    const seesIgnored = has("no-exclude-standard") || (has("no-index") && !has("exclude-standard"));
    const [only, folders] = [paths.filter(hasWildcard), paths.filter((path) => !hasWildcard(path))];
    if (has("no-index untracked")) {
      call.use("scan", orCwd(folders), { skipsIgnored: !seesIgnored, only });
    }
  },
  clean: (call, args) => {
    const { operands, has, values } = parseOptions(args, "e exclude");
    if (has("n dry-run")) return;
    call.use("write", operands.map((path) => joinToCwd(call.cwd, path)));
    if (has("x X")) {
      call.use("alter", orCwd(operands), { except: values("e exclude") });
    }
  },
  stash: (call, args) => {
    const { operands: [, ...paths], has } = parseOptions(args, "m message");
    call.use("write", paths.map((path) => joinToCwd(call.cwd, path)));
    if (has("a all")) call.use("alter", paths.length > 0 ? paths : repositoryRoot(call) ?? ".");
  },
  archive: (call, args) => {
    const { operands, values } = parseOptions(args, "o output add-file prefix format");
    call.use("write", values("o output"));
    readObjects(call, [...operands, ...values("add-file")]);
  },
  "apply am": (call, args) => {
    const { operands, has, values } = parseOptions(args, "p C directory exclude include");
    call.use("read", operands);
    if (!has("check stat numstat cached")) {
      call.in(values("directory")[0] ?? ".").use("write", diffedPaths(streamOfFiles(call, operands)()));
    }
  },
  "clone init worktree": (call, args, name) => {
    const { operands, values } = parseOptions(args, "b B branch depth o origin c config template separate-git-dir");
    for (const [key, value = ""] of values("c config").map((pair) => pair.split(/=(.*)/s))) {
      judgeSetting(call, key!, value);
    }
    call.use("write", operands.slice(0, 2).slice(-1));
    if (values("template separate-git-dir").length > 0 && operands.length === 0) call.use("write", ".git/hooks");
    // Later parts of the command then run in the new repository, and not in the home's.
    const made = name === "init" ? operands[0] ?? "." : operands[1] ?? basename(operands[0] ?? ".", ".git");
    call.check.disk.make(childPath(realPathOf(call, made), ".git"));
  },
  rebase: runsOptionValues("x exec"),
  "filter-branch": runsOptionValues("setup tree-filter index-filter env-filter msg-filter commit-filter parent-filter"),
  difftool: (call, args) => (runsOptionValues("x extcmd")(call, args), show(call, args)),
  "for-each-repo": (call, args) => call.run(["git", ...parseOptions(args, "config", true).operands]),
  "update-index": (call, args) =>
    void (args.some((arg) => /unchanged|skip-worktree|remove/.test(arg)) || withMessage(call, args)),
  submodule: runsCommandAfter("foreach"),
  bisect: runsCommandAfter("run"),
  "send-pack http-push": (call, args) => call.treatAs(["git", "push", ...args]),
  subtree: (call, args) => void (args.includes("push") && call.treatAs(["git", "push"])),
  "rev-parse": (call, args) =>
    streamOfLines(() => [args.includes("--show-toplevel") && repositoryRoot(call) || UNKNOWN]),
  "ls-files": (call, args) => {
    const { operands, has } = parseOptions(args, "x exclude");
    const listsIgnored = has("o others") && (has("i ignored") || !has("exclude-standard"));
    const isAtRoot = realPathOf(call, ".") === call.check.home && operands.length === 0;
    return streamOfLines(() => [...operands, ...listsIgnored && isAtRoot ? [LAYOUT.keys] : [], UNKNOWN]);
  },
};

/** The settings that last for this run, from `-c`, `--config-env` and `GIT_CONFIG_KEY_0` onwards. */
function settingsOf(call: Invocation, values: (names: string) => string[]): [key: string, value: string][] {
  const split = (pair: string): [string, string] => [pair.split("=", 1)[0]!, pair.replace(/^[^=]*=?/, "")];
  const settings = values("c").map(split);
  const inherited = patternWords(call.variable("GIT_CONFIG_PARAMETERS") ?? "");
  settings.push(...inherited.map(split));
  for (const [key, name] of values("config-env").map(split)) settings.push([key, call.variable(name) ?? UNKNOWN]);
  for (let n = 0, key; (key = call.variable(`GIT_CONFIG_KEY_${n}`)); n++) {
    settings.push([key, call.variable(`GIT_CONFIG_VALUE_${n}`) ?? UNKNOWN]);
  }
  return settings;
}

function refuseInHome(call: Invocation, name: string, args: string[]): void {
  const isElsewhere = call.variable("GIT_DIR") || !isKnown(call.cwd) || repositoryRoot(call) !== call.check.home;
  // A folder that does not exist yet may become a repository before git runs in it.
  if (isElsewhere || !entryKindOf(call, ".") || args.some((arg) => /^(--dry-run|--help|-h)$/.test(arg))) return;
  if (name !== "commit" && args.includes("-n")) return;
  const reason = `\`git ${name}\` would write the home's repository. ${HISTORY_ADVICE}`;
  call.check.raise({ decision: "deny", reason, rule: "the home's repository", program: "git" });
}

function git(outer: Invocation): Stream | void {
  const valued = "C c git-dir work-tree namespace config-env super-prefix attr-source";
  const { operands: [name = "", ...args], values } = parseOptions(outer.args, valued, true);
  const call = values("C").reduce((at, folder) => at.in(folder), outer);
  call.treatAs(["git", name, ...args]);
  const pathspecFiles = parseOptions(args, "pathspec-from-file").values("pathspec-from-file");
  call.use("read", [...values("work-tree git-dir"), ...pathspecFiles]);
  const settings = settingsOf(call, values);
  for (const [key, value] of settings) judgeSetting(call, key, value);
  for (const variable of COMMAND_VARIABLES) {
    const script = call.variable(variable);
    if (script) call.shell(script, { variables: Object.fromEntries(COMMAND_VARIABLES.map((one) => [one, ""])) });
  }
  if (isListed(name, "add stage commit") && values("git-dir").length === 0) refuseInHome(call, name, args);
  if (isListed(name, "push fetch pull clone ls-remote")) noteRemote(call, parseOptions(args, "o b depth").operands[0]);
  const subcommand = Object.entries(SUBCOMMANDS).find(([names]) => isListed(name, names))?.[1];
  if (subcommand) return subcommand(call, args, name);
  // With `help.autocorrect`, git runs the subcommand that is closest to a misspelt one.
  if (settings.some(([key]) => /^help\.autocorrect$/i.test(key))) call.treatAs(["git", UNKNOWN, ...args]);
  // An alias may expand to another alias, so this run's aliases are passed on as variables.
  const aliases = Object.fromEntries(settings.map(([key, value]) => [`git ${key.toLowerCase()}`, value]));
  const key = `git alias.${name.toLowerCase()}`;
  const alias = aliases[key] ?? call.variable(key) ?? storedAlias(call, name);
  return alias
    ? call.shell(aliasScript(alias), { variables: { ...aliases, [key]: "", "@": args } })
    : judgeUnlisted({ ...call, args });
}

/** Git, and the wrappers that take its arguments. */
export const GIT: ProgramModels = { "git hub": git };
