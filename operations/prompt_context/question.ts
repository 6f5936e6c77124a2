/** Takes from a prompt the words that the user wrote to ask for something. @module */
import { MAX_QUESTION_LENGTH } from "../../recall/query.ts";
import { isUpkeep } from "../../sessions/retelling.ts";

/** How much of each end of a huge prompt is looked at. People put their request before or after a paste. */
const END_LENGTH = 20_000;
const COMMAND = /^\s*[/$](?:[\w-]+:)?([a-z][\w-]*)(?=\s|$)/;
/** Matches a block of code, a private passage, or an element in which a host adds context or reports an event. */
const NOT_WRITTEN =
  /^ {0,3}(```|~~~)[^]*?(?:^ {0,3}\1|$(?![^]))|<private>[^]*?(?:<\/private>|$(?![^]))|^<([a-z]+[_-][\w-]+)[ >][^]*?<\/\2>/gim;
const LINK = /\bhttps?:\/\/\S+/g;
/** Matches the start of a line of a log, a stack trace, a diff or code. */
const PASTED_LINE = /^(?:\s{2,}(?![-*] )|\t|[[{}+@]|\d\d[:\d]|(?:TRACE|DEBUG|INFO|WARN|ERROR)\b)/;
/** The answer to "what time is the stand-up?" does not have the word "time". */
const ASKS_WHEN = /\b(?:what|which) (?:time|day|date)(?= (?:is|are|was|do|does|did)\b)/gi;

/** The start and the end of a text, in whole words, within the length of a question. */
function bothEnds(text: string): string {
  if (text.length <= MAX_QUESTION_LENGTH) return text;
  const half = MAX_QUESTION_LENGTH / 2 - 1;
  return `${text.slice(0, half).replace(/\s\S{0,40}$/, "")}\n${text.slice(-half).replace(/^\S{0,40}\s/, "")}`;
}

/** The text to search memory for. It is empty for a bare command, one that reads memory itself, or only a paste. */
export function questionIn(prompt: string): string {
  const [command = "", name] = COMMAND.exec(prompt) ?? [];
  if (isUpkeep(`/${name}`)) return "";
  const text = prompt.slice(command.length).replace(/\r\n?/g, "\n").trim();
  const ends = text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)}\n${text.slice(-END_LENGTH)}` : text;
  // A cut can part a block from its end. The block then runs on, which errs towards silence.
  const lines = ends.replace(NOT_WRITTEN, "").replace(LINK, "").split("\n").filter((line) => /\S/.test(line));
  const prose = lines.length > 2 ? lines.filter((line) => !PASTED_LINE.test(line)) : lines;
  return bothEnds(prose.join("\n").replace(ASKS_WHEN, "when").trim()).toWellFormed();
}
