/** Chooses the text that gets a vector. The model is slow, so it reads only what is most likely to be asked about. @module */
import type { Redact } from "../../home/redaction/mod.ts";
import { oneLine } from "../../home/text.ts";
import type { Document, Section } from "../../recall/document.ts";
import { englishScore, languagesOf, scriptOf } from "../../recall/languages/detect.ts";
import { passagesOf } from "../../recall/passages.ts";

/** A paragraph, a list item or a sentence of redacted text. */
export interface Piece {
  /** Its passage in the search index, and where in that it starts. */
  passage: number;
  offset: number;
  text: string;
}

/** One vector for a longer text would blur the facts in it. */
const MAX_LENGTH = 480;
/** A longer reply is left to the search by words. The user's turn before it has its subject. */
const MAX_REPLY_LENGTH = 500;
/** Past this many passages, a user's turn is mostly pasted material, and so is a file. */
const [TURN_PASSAGES, FILE_PASSAGES] = [3, 200];
/** A shorter sentence, such as "yes, go ahead", is about nothing. */
const [MIN_TURN_WORDS, MIN_FILE_WORDS] = [4, 2];
const BLOCK_BREAK = /\n\s*\n|\n(?=\s*(?:[-*+]|\d+[.)]|#+) )/;
/** A turn moves from one subject to the next within a paragraph, so it is read a sentence at a time. */
const SENTENCE_BREAK = /\n|(?<=[.!?])\s+/;
const PIECE = new RegExp(
  String.raw`.{1,${MAX_LENGTH}}(?:$|(?<=[.!?])\s)|.{1,${MAX_LENGTH}}\s|.{1,${MAX_LENGTH}}`,
  "gsu",
);

/** Whether a text shows no sign of a language that the model does not know. A name in another script is no such sign. */
function mayBeEnglish(text: string): boolean {
  const words = text.split(" ");
  if (englishScore(text) >= Math.max(3, words.length / 3)) return true;
  const latin = words.filter((word) => scriptOf(word) === "Latin").join(" ");
  return latin.length > 0.7 * text.length && languagesOf(latin).length === 0;
}

/** How many of a section's first passages the model reads. */
function passagesRead({ kind }: Document, { role, isReply }: Section, text: string): number {
  if (role === "echo" || role === "fields") return 0;
  if (kind !== "session") return FILE_PASSAGES;
  return isReply && text.length > MAX_REPLY_LENGTH ? 0 : TURN_PASSAGES;
}

function textsIn(passage: string, { role, turn }: Section): string[] {
  // The rest of a title's section is the file's name and aliases.
  const blocks = role === "title"
    ? passage.split("\n", 1)
    : passage.split(turn === undefined ? BLOCK_BREAK : SENTENCE_BREAK);
  return blocks.flatMap((block) => block.trim().replace(/^(?:[-*+]|#+) /, "").match(PIECE) ?? []);
}

/** The pieces of a document. */
export async function piecesOf(document: Document, redact: Redact): Promise<Piece[]> {
  const minWords = document.kind === "session" ? MIN_TURN_WORDS : MIN_FILE_WORDS;
  const isWorthReading = (text: string): boolean =>
    (text.match(/[a-z]{2,}/gi)?.length ?? 0) >= minWords && mayBeEnglish(text);
  const pieces = new Map<string, Piece>();
  let first = 0;
  for (const section of document.sections) {
    const redacted = await redact(section.text);
    const passages = passagesOf(redacted);
    passages.slice(0, passagesRead(document, section, redacted)).forEach((passage, at) => {
      for (const written of textsIn(passage, section)) {
        const text = oneLine(written);
        if (isWorthReading(text)) pieces.set(text, { passage: first + at, offset: passage.indexOf(written), text });
      }
    });
    first += passages.length;
  }
  return [...pieces.values()];
}
