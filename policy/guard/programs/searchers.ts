/**
 * grep and similar programs. Their first operand is a pattern, and they differ in which files of a folder they skip.
 * @module
 */
import type { ScanOptions } from "../paths/scan_options.ts";
import { isKnown, type Stream, streamLines, UNKNOWN_STREAM } from "../unknown.ts";
import { escapeWildcards, wildcardMatcher } from "../wildcard.ts";
import { streamOfFiles } from "./filters.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { orCwd, type ParsedOptions, parseOptions } from "./options.ts";
import { streamOfLines } from "./printers.ts";

/** Extensions of ripgrep's file types, where they are not the type's own name. */
const TYPE_FILES: Record<string, string> = { markdown: "*.md", rust: "*.rs", python: "*.py", sh: "*.{sh,env,bashrc}" };

/**
 * Returns a matcher for a regular expression made only of text, `.`, `.*`, brackets, anchors and `|`. For any other
 * expression it returns `undefined`.
 */
export function simpleRegexMatcher(source: string, ignoresCase = false): ((text: string) => boolean) | undefined {
  const fold = (text: string): string => ignoresCase ? text.toLowerCase() : text;
  const choices = fold(source).split(/\\?\|/);
  const isSimple = (choice: string): boolean => /^\^?(?:\.\*|\\[./-]|\[[\w.-]+\]|[\w ./:@=,-])*\$?$/.test(choice);
  if (source.length > 512 || !choices.every(isSimple)) return undefined;
  const tests = choices.map((choice) => {
    const body = choice.replace(/^\^|\$$/g, "")
      .replace(/\\.|\[.*?\]|\.\*?/g, (t) => t === ".*" ? "*" : t === "." ? "?" : t);
    return wildcardMatcher((choice.startsWith("^") ? "" : "*") + body + (choice.endsWith("$") ? "" : "*"));
  });
  return (text) => tests.some((fits) => fits(fold(text)));
}

/** Judges a search, and returns the lines that it may print. `scanOptions` is set when the search is recursive. */
function search(call: Invocation, parsed: ParsedOptions, scanOptions?: ScanOptions): Stream {
  const { operands, has, values } = parsed;
  call.use("read", values("f file exclude-from ignore-file"));
  const isGiven = has("e regexp f file");
  const [patterns, paths] = isGiven ? [values("e regexp"), operands] : [operands.slice(0, 1), operands.slice(1)];
  if (scanOptions) call.use("scan", orCwd(paths), scanOptions);
  else call.use("read", paths.filter((path) => path !== "-"));
  if (scanOptions || has("c count q o f file")) return UNKNOWN_STREAM;
  if (has("l L") && paths.length > 0) return streamOfLines(() => paths);
  const text = streamOfFiles(call, paths);
  return streamOfLines(() => {
    const tests = patterns.map((p) =>
      has("F") ? wildcardMatcher(`*${escapeWildcards(p)}*`) : simpleRegexMatcher(p, has("i ignore-case"))
    );
    if (tests.includes(undefined) || (has("w x") && has("v invert-match"))) return streamLines(text);
    return streamLines(text).filter((line) =>
      !isKnown(line) || tests.some((fits) => fits!(line)) !== has("v invert-match")
    );
  });
}

function grep(call: Invocation): Stream {
  const valued = "e regexp f file m max-count A B C after-context before-context context d directories D include " +
    "exclude exclude-dir exclude-from label";
  const parsed = parseOptions(call.args, valued);
  const { has, values } = parsed;
  const isRecursive = call.program === "rgrep" || has("r R recursive dereference-recursive") ||
    values("d directories").includes("recurse");
  if (!isRecursive) return search(call, parsed);
  return search(call, parsed, {
    followsLinks: has("R dereference-recursive"),
    only: values("include"),
    exceptFiles: values("exclude"),
    exceptFolders: values("exclude-dir"),
  });
}

function ripgrep(call: Invocation): Stream | void {
  const valued =
    "e regexp f file g glob iglob t type T type-not m max-count A B C after-context before-context context " +
    "d max-depth j threads M max-columns r replace E encoding sort sortr color colors type-add ignore-file pre max-filesize";
  const parsed = parseOptions(call.args, valued);
  const { has, values, options, operands } = parsed;
  if (has("files")) {
    const hidden = has(". hidden u") ? [] : ["-not", "-path", "*/.*"];
    const names = values("g glob").flatMap((glob) => ["-name", glob]);
    return call.run(["find", ...operands, "-type", "f", ...hidden, ...names]);
  }
  if (has("type-list help version V h")) return;
  for (const program of values("pre")) call.run([program]);
  const unrestricted = options.filter(([name]) => name === "u" || name === "unrestricted").length;
  const globs = [...values("g glob iglob"), ...values("iglob").map((glob) => glob.toLowerCase())];
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const readsInput = call.input !== UNKNOWN_STREAM && operands.length <= (has("e regexp f file") ? 0 : 1);
  if (readsInput) return search(call, parsed);
  return search(call, parsed, {
    followsLinks: has("L follow"),
    skipsHidden: !has(". hidden") && unrestricted < 2,
    skipsIgnored: !has("no-ignore no-ignore-vcs") && unrestricted < 1,
    only: wanted.length > 0 ? wanted : values("t type").map((type) => TYPE_FILES[type] ?? `*.${type}`),
    onlyOverrides: wanted.length > 0,
    except: globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    maxDepth: Number(values("d max-depth").at(-1)) || undefined,
  });
}

export const SEARCHERS: ProgramModels = {
  "grep egrep fgrep rgrep zgrep zegrep bzgrep xzgrep pcregrep pcre2grep ugrep": grep,
  rg: ripgrep,
  ag(call): Stream {
    const parsed = parseOptions(call.args, "A B C G g m ignore ignore-dir depth");
    const { has, values } = parsed;
    const skipsHidden = !has("hidden u unrestricted");
    const skipsIgnored = !has("u U unrestricted skip-vcs-ignores");
    return search(call, parsed, { skipsHidden, skipsIgnored, except: values("ignore ignore-dir") });
  },
  ack(call): Stream {
    const parsed = parseOptions(call.args, "A B C m ignore-dir type");
    return search(call, parsed, { exceptFolders: parsed.values("ignore-dir") });
  },
};
