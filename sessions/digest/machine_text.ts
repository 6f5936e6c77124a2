/** Finds the code, logs and encoded data in a message. What a person wrote among them stays. @module */
import { clip, counted } from "../../home/text.ts";
import { type Cut, cutFurther } from "./cuts.ts";
import { isRoutineOutput, type LineKind, lineKinds, withoutNumbers } from "./line_kinds.ts";

/** A block this small is usually the point of the message: a command, a setting or an error. */
const SMALL_BLOCK = { lines: 4, characters: 240 };
/** Outside a fence, a message must have this many lines of code or log, and a stretch this many, before any is cut. */
const MIN_LINES = { user: 8, assistant: 3, stretch: 3 };
/** The assistant's source code is in the repository. Up to this many lines may still be the value that was chosen. */
const SMALL_SOURCE_LINES = 2;
const MAX_REMARKS = 5;
/** A block with no label, and little code or log in it, may be a list of names or dates up to this length. */
const MAX_LIST_LINES = 30;
const SAMPLE_LENGTH = 180;

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,}) *([\w+#-]*)/;
/** A block with one of these labels may be a pasted letter or a draft. */
const TEXT_LABEL = /^(?:|text|txt|plain|plaintext|md|markdown|email|quote)$/i;
const LOG_LABEL = /^(?:logs?|console|output|shell-session|traceback|pytb)$/i;
const SOURCE_LABEL =
  /^(?:[jt]sx?|(?:java|type)script|py(?:thon)?|go|rust|rs|java|kotlin|swift|c|cpp|c\+\+|cs(?:harp)?|ruby|rb|php|diff)$/i;
/** A comment that gives a rule or a reason. A reply may state it nowhere else. */
const REASON_COMMENT =
  /^(?!-[^-]).*?(?:^|\s|^\+)((?:\/\/|#|--|\/?\*+) (?=.*\b(?:never|always|must|because|otherwise|do not|don't|important|warning|note:|decided)).{20,})/i;
const FAILURE = /error|\berr\b|exception|fail|fatal|panic|denied|refused|timed? ?out|killed|expired/i;
/** Base64, a minified file or one line of JSON. */
const ENCODED = /(?<![!-~])(?!https?:)[!-~]{400,}|^[[{].{0,200}?": ?.{600,}[\]}],?$/gm;

/** Who wrote a message. Less is cut from what the user wrote. */
type Author = "user" | "assistant";

interface Line {
  text: string;
  from: number;
  kind: LineKind;
}

const isMachine = ({ kind }: Line): boolean => kind === "log" || kind === "code";

/** The first two different failures in a log and the last, or else its first line. */
function samplesOf(lines: Line[]): string[] {
  const texts = lines.map(({ text }) => text.trim().slice(0, 2 * SAMPLE_LENGTH)).filter(Boolean);
  const failures = texts.filter((text) => FAILURE.test(text) && !/^(?:at|File|from|raise|throw) /.test(text));
  const distinct = [...Map.groupBy(failures, withoutNumbers).values()].map(([first]) => first!);
  const samples = distinct.length > 0
    ? [...distinct.slice(0, 2), ...distinct.slice(2).slice(-1)]
    : texts.slice(0, 1).filter((text) => !isRoutineOutput(text));
  return samples.map((text) => clip(text, SAMPLE_LENGTH));
}

/** The cut that takes these lines, or none if its note would be no shorter than they are. */
function cutLines(lines: Line[], what: "code" | "log", kept: string[] = []): Cut[] {
  const [from, to] = [lines[0]!.from, lines.at(-1)!.from + lines.at(-1)!.text.length];
  const note = [`[${what}, ${counted(lines.length, "line")}]`, ...kept].join("\n");
  return note.length < to - from ? [{ from, to, note }] : [];
}

function unfencedCuts(lines: Line[]): Cut[] {
  // An indented line inside a stretch is the rest of a statement, or the source under a stack frame.
  const continues = ({ kind, text }: Line): boolean => kind === "blank" || (kind === "other" && /^[+-]?\s/.test(text));
  const cuts: Cut[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (!isMachine(lines[start]!)) continue;
    let last = start;
    for (let at = start; at < lines.length && (isMachine(lines[at]!) || continues(lines[at]!)); at++) {
      if (isMachine(lines[at]!)) last = at;
    }
    const stretch = lines.slice(start, last + 1);
    const isLog = stretch.some(({ kind }) => kind === "log");
    if (stretch.length >= MIN_LINES.stretch) {
      cuts.push(...cutLines(stretch, isLog ? "log" : "code", isLog ? samplesOf(stretch) : reasonsIn(stretch)));
    }
    start = last;
  }
  return cuts;
}

function reasonsIn(lines: Line[]): string[] {
  const comments = lines.flatMap(({ text }) => REASON_COMMENT.exec(text.slice(0, 400))?.[1] ?? []);
  return [...new Set(comments)].slice(0, MAX_REMARKS);
}

function fencedCuts(block: Line[], label: string, author: Author): Cut[] {
  const inner = block.slice(1, -1).filter(({ kind }) => kind !== "blank");
  const size = inner.reduce((sum, { text }) => sum + text.length, 0);
  const smallLines = author === "assistant" && SOURCE_LABEL.test(label) ? SMALL_SOURCE_LINES : SMALL_BLOCK.lines;
  // The prose around it says that the run went well.
  if (author === "assistant" && inner.every(({ text }) => isRoutineOutput(text))) return cutLines(block, "log");
  if (inner.length <= smallLines && size <= SMALL_BLOCK.characters) return [];
  const count = (wanted: LineKind): number => inner.filter(({ kind }) => kind === wanted).length;
  const isShortList = inner.length <= MAX_LIST_LINES && inner.filter(isMachine).length < inner.length / 5;
  if (TEXT_LABEL.test(label) && (isShortList || count("prose") > count("code") + count("other") / 4)) {
    return unfencedCuts(block.slice(1, -1));
  }
  const isLog = LOG_LABEL.test(label) || count("log") > count("code") + count("prose");
  if (!isLog && !TEXT_LABEL.test(label)) return cutLines(block, "code", reasonsIn(inner));
  const remarks = inner.filter(({ kind, text }) => kind === "prose" && !/^\s|^\/\/|^\/?\*/.test(text));
  const kept = new Set([
    ...isLog ? samplesOf(inner) : [],
    ...remarks.slice(0, MAX_REMARKS).map(({ text }) => clip(text, 400)),
  ]);
  return cutLines(block, isLog || count("code") === 0 ? "log" : "code", [...kept]);
}

/** The index of the line that closes the fence opened at `start`, or -1. */
function closingLine(lines: Line[], start: number, mark: string): number {
  let depth = 0;
  for (let at = start + 1; at < lines.length; at++) {
    const [, inner, label] = FENCE.exec(lines[at]!.text) ?? [];
    if (!inner?.startsWith(mark)) continue;
    // Models nest fences of one length. If this one was never closed, the prose up to the next block must not go with it.
    if (label) depth++;
    else if (depth-- === 0) return at;
  }
  return -1;
}

function lineCuts(text: string, author: Author): Cut[] {
  const texts = text.split("\n");
  if (texts.length < 3) return [];
  let from = 0;
  const lines = lineKinds(texts).map((kind, at): Line => {
    const line = { text: texts[at]!, from, kind };
    from += line.text.length + 1;
    return line;
  });
  const cuts: Cut[][] = [];
  const hasMachineText = lines.filter(isMachine).length >= MIN_LINES[author];
  let [done, unclosed] = [0, 0];
  // Each fence that is never closed costs a pass to the end of the message.
  for (let at = 0; at < lines.length && unclosed < 20; at++) {
    const [, mark, label] = FENCE.exec(lines[at]!.text) ?? [];
    const end = mark ? closingLine(lines, at, mark) : -1;
    if (mark && end < 0) unclosed++;
    if (end < 0) continue;
    if (hasMachineText) cuts.push(unfencedCuts(lines.slice(done, at)));
    cuts.push(fencedCuts(lines.slice(at, end + 1), label!, author));
    [at, done] = [end, end + 1];
  }
  if (hasMachineText) cuts.push(unfencedCuts(lines.slice(done)));
  return cuts.flat();
}

/** The cuts that take the code, logs and encoded data out of a message. */
export function machineTextCuts(text: string, author: Author = "user"): Cut[] {
  return cutFurther(
    text,
    lineCuts(text, author),
    (stretch) =>
      [...stretch.matchAll(ENCODED)].map(({ 0: data, index }) => ({
        from: index,
        to: index + data.length,
        note: `${clip(data, 120)} [data, ${data.length} characters]`,
      })),
  );
}
