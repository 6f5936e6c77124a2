/** Tells the lines that a program printed, and lines of code, from what a person wrote. Doubt favours the person. @module */

/** `other` is a line that is too short or too unusual to judge. */
export type LineKind = "blank" | "log" | "code" | "prose" | "other";

/** Only the start of a line is judged, which keeps every pattern fast. */
const JUDGED_LENGTH = 240;
/** This many lines of one form, each with a program's token in it, are a program's output. */
const MIN_REPEATS = 10;

const anyOf = (patterns: RegExp[], flags = ""): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

const LEVEL = /\b(?:TRACE|DEBUG|INFO|NOTICE|LOG|WARN(?:ING)?|ERROR|ERR|FATAL|CRITICAL|SEVERE)\b/;
/** A time of day with seconds, after at most a date and a container's name. */
const TIMESTAMP = /^(?:[\w.-]+ +\| +)?[[(]?(?:[IWEF]\d{4} |[\d/-]{8,10}[T ,]+|[A-Z][a-z]{2} +\d\d? )?\d\d?:\d\d:\d\d/;
const PROGRAM_TOKEN =
  /\w=\S|[a-z]\/\w|(?:^| )\/\w|\w::\w|[a-z]_[a-z]|\w\[\d|\d ?(?:ms|[kKMG]i?B)\b|\bv?\d+\.\d+\.\d|\b[\da-f]{12}/;
/** The totals of a test run, and git's account of a commit. */
const TOTALS = anyOf([
  /^(?:Test Suites|Test Files|Tests|Snapshots):? +\d+ (?:passed|failed|skipped|total)|^(?:Time:|Duration) +[\d.]+ ?m?s\b/,
  /^={3,} .* ={3,}$|^collected \d+ items?$|^\S+\.py [.FEsx]+ *(?:\[ *\d+%\])?$|^(?:ok \| )?\d+ (?:passed|passing)\b[^a-z]*(?:(?:in|m?s|skipped|failed|warnings?)\b[^a-z]*)*$/,
  /^test result: \w+\. \d|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))$|^Ran \d+ tests? in /,
  /^\S+ +\| +\d+ [+-]+$|^\d+ files? changed(?:, \d+ \w+\([+-]\))+$|^\[\S+ [\da-f]{7,12}\] |^(?:create|delete) mode \d{6} /,
]);
const OUTPUT = anyOf([
  TOTALS,
  new RegExp(String.raw`^(?:[\w.-]+ +\| +)?[[(]?${LEVEL.source}`),
  /^\[(?:trace|debug|info|warn|warning|error)\]|^(?:time|ts|level)=\S+ \w+=/,
  // Stack frames of JavaScript, Java, .NET, Python, Ruby, Go, Rust and C.
  /^at (?:async |new )?\S+(?: \[as \S+\])? ?\(.*\)(?: in \S.*)?$|^at \S+:\d+(?::\d+)?$|^File ".*", line \d+|^from \S+:\d+:in /,
  /^Traceback \(most|^Caused by: [\w.]+[A-Z]|^\.\.\. \d+ more$|^goroutine \d+ \[|^#\d+ +(?:0x|\[|\d+\.\d+ |DONE|CACHED)|^\d+: +\S+::/,
  // Compilers, linters, test runners and package managers.
  /^\S+\.\w{1,5}(?::\d+:\d+:?|:\d+:|\(\d+,\d+\):)(?: |$)|^\d+:\d+ +(?:error|warning) |^(?:error|warning)\[\w+\]: |^--> \S+:\d/,
  /^(?:npm|yarn|pnpm) (?:ERR!|WARN|warn|error|notice|http|verb)|^(?:Get|Hit|Ign):\d+ |^Step \d+\/\d+ : |^##\[\w+\]/,
  /^(?:PASS|FAIL|PASSED|FAILED|ok|not ok) +(?:\S*[/.:]\w\S*(?:$|\t| {2}| [(>-])|\d+ - )|^(?:---|===) (?:PASS|FAIL|RUN|SKIP)|^[✓✔✗✕×] .*\(\d+ ?m?s\)$/,
  /^\S+ (?:PASSED|FAILED|SKIPPED)\b| \.\.\. (?:ok|FAILED)\b|^(?:Compiling|Downloading|Downloaded|Collecting|Checking) \S+(?: v\d.*| \(.*)?$/,
  /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}:|^(?:GET|POST|PUT|PATCH|DELETE|HEAD) \/\S* .*\b[1-5]\d\d\b|^\[ *\d+\.\d{6}\] |^\{ ?"[^"]+": ?.*[}\]"\d]/,
]);
const CODE = anyOf([
  /[{([]$|[\w)\]}'"`];$|^[})\]]+[,;)]*$|^<\/?[a-zA-Z][^<>]*>.*(?<=>)$|^"[^"]+": ?\S/,
  /^(?:diff --git |index [\da-f]+\.\.|@@ -\d|\+\+\+ \S|--- a\/)|^>? ?\d+ +\|(?: |$)/,
  /^(?:import .* from ["']|from [\w.]+ import |(?:async )?def \w+\(|(?:const|let|var) [\w{[].* = |#include [<"])/,
]);
/** A run of plain words in a script with spaces, or of letters in one without. */
const SENTENCE =
  /(?:^| )(?:[\p{L}\p{M}'’]{1,30},? ){4}[\p{L}\p{M}]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{4}/u;
const LIST_OR_TABLE = /^(?:[-*•]|\d{1,3}[.)]|#{1,6}) \S|^\|.*\|/;
/** A remark that someone typed into what they pasted. */
const POINTER = /\s(?:<-{2,}|<={2,}|←|⬅|👈) ?\p{L}/u;

/** A line with its numbers made alike, so that two reports of one event compare equal. */
export function withoutNumbers(line: string): string {
  return line.trim().slice(0, JUDGED_LENGTH).replace(/[\da-f]*\d[\da-f]*/g, "0");
}

/** Whether a line reports a run or a commit in which nothing went wrong. */
export function isRoutineOutput(line: string): boolean {
  return TOTALS.test(line.trim().slice(0, JUDGED_LENGTH)) && !/(?<!\b0 )(?:fail|error)/i.test(line);
}

function countOf(keys: (string | undefined)[]): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const key of keys) if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function kindOf(line: string, isRepeated: boolean): LineKind {
  if (line === "") return "blank";
  if (POINTER.test(line)) return "prose";
  if (OUTPUT.test(line)) return "log";
  if (TIMESTAMP.test(line)) {
    // A chat and an incident's timeline have times too.
    const isSpoken = /^[^a-z]*(?:[AP]M\W+)?\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?: |\b(?:[Ww]e|I|our)\b/u.test(line);
    if (LEVEL.test(line) || isRepeated || (!isSpoken && PROGRAM_TOKEN.test(line))) return "log";
  }
  if (LIST_OR_TABLE.test(line) || SENTENCE.test(line)) return "prose";
  return CODE.test(line) ? "code" : isRepeated ? "log" : "other";
}

/** The kind of each line of a text. */
export function lineKinds(lines: string[]): LineKind[] {
  // deno-lint-ignore no-control-regex
  const starts = lines.map((line) => line.slice(0, JUDGED_LENGTH).replace(/\x1b\[[\d;]*m/g, "").trim());
  const forms = starts.map((line) =>
    TIMESTAMP.test(line)
      ? withoutNumbers(line)
      : PROGRAM_TOKEN.test(line)
      ? line.replace(/[\w.-]+/g, "a").replace(/\s+/g, " ")
      : undefined
  );
  const counts = countOf(forms);
  return starts.map((line, at) =>
    kindOf(line, (counts.get(forms[at]) ?? 0) >= (TIMESTAMP.test(line) ? 3 : MIN_REPEATS))
  );
}
