/** Follows what the model has read from memory since the last prompt, to judge which sentences retell it. @module */
import { weekdayOf } from "../../home/time.ts";
import { MONTHS } from "../../home/written_date.ts";
import type { TranscriptEvent } from "../../hosts/transcript.ts";
import { isBareCommand, isUpkeep, readsMemory, RETOLD, sentenceHash, sentencesOf } from "../retelling.ts";
import { toolOrSkillName } from "./work_line.ts";

/** Words that carry no fact, or that only introduce something remembered. */
const FILLER = new Set(
  `a an the and or but so as at by for from in into of on to with about that this these those it its is are was were be
  been has have had do does did will would i me my we us our you your they them their he she his her there here what
  which who when why how then than also just still already yes s d ll m re ve according ago back before earlier last
  previous previously past time today yesterday session sessions memory notes noted record records recall recalled
  remember found find shows see say says said told mentioned asked wanted agreed decided decision chose chosen picked
  settled went going use used using because`.split(/\s+/),
);
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+|[\p{sc=Latin}\p{M}]+|[\p{L}\p{M}]+/gu;
/** One such word changes a sentence's meaning: a number, a name or a negation (the `t` is that of "isn't"). */
const DECISIVE = /^(?:[\d\p{Lu}]|(?:no|not|never|t|now|instead|but|nicht|keine?|pas|non|não|niet|не|不|没)$)/u;
/** The choices that a prompt offers. A reply that picks one which memory does not have is a decision. */
const CHOICES = /([\p{L}\d]{1,32}),? (?:or|vs\.?|versus) (?:(?:an?|the|in|on|with) )?([\p{L}\d]+)/gu;
/** The share of a sentence's words that may be the model's own wording of a recalled fact. */
const REWORDING = 1 / 3;
/** How much of memory's output is compared. The newest is kept. */
const MAX_OUTPUTS = 40;

/** What happened since the user last spoke. */
export interface Exchange {
  prompt: string;
  /** The ids of the calls that read memory, and the names of the tools, skills and hook that did. */
  calls: Set<string | undefined>;
  names: Set<string>;
  outputs: string[];
  /** Whether the model looked anywhere but in memory, and whether it did more there than read. */
  hasOtherSource: boolean;
  hasWorked: boolean;
}

/** The exchange that this prompt begins. */
export function newExchange(prompt = ""): Exchange {
  return { prompt, calls: new Set(), names: new Set(), outputs: [], hasOtherSource: false, hasWorked: false };
}

/** Updates an exchange with the next event in it. */
export function advanceExchange(exchange: Exchange, event: TranscriptEvent): void {
  if (event.kind === "read") exchange.hasOtherSource = true;
  if (event.kind === "memory") exchange.names.add("prompt-context");
  if (event.kind === "memory" || (event.kind === "output" && exchange.calls.has(event.call))) {
    exchange.outputs = [...exchange.outputs, ...event.parts].slice(-MAX_OUTPUTS);
  }
  if (!("subject" in event)) return;
  const name = toolOrSkillName(event);
  if (name && readsMemory(name)) {
    exchange.calls.add(event.call);
    exchange.names.add(name);
  } else if (!name && !/^(?:\S*\/)?kevin /.test(event.subject)) {
    exchange.hasOtherSource = true;
    // A skill runs commands of its own, which are not work that the user asked for.
    exchange.hasWorked ||= event.kind === "changed" || !isBareCommand(exchange.prompt);
  }
}

function stem(word: string): string {
  const lower = word.toLowerCase();
  return /^\d/.test(word) ? lower.replace(/^0+/, "") : lower.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "");
}

function stemsOf(text: string): Set<string> {
  return new Set(text.match(WORD)?.map(stem));
}

function factWords(sentence: string): string[] {
  return sentence.match(WORD)?.filter((word) => !FILLER.has(word.toLowerCase())) ?? [];
}

/** A hit, turn or line of memory's output. */
interface Passage {
  text: string;
  stems: Set<string>;
}

/** The month and weekday of each date in a text, which a reply may give in words. */
function dateWords(text: string): string {
  const dates = text.match(/\d{4}-\d\d-\d\d/g) ?? [];
  return dates.flatMap((date) => [MONTHS[new Date(date).getUTCMonth()], weekdayOf(date)]).join(" ");
}

/** The passages in the outputs, which are JSON or plain text. */
function passagesOf(outputs: string[]): Passage[] {
  return outputs.flatMap((output) => output.replace(/\\+[nt]/g, " ").split(/\},\s*\{|\n\n/))
    .map((text) => ({ text, stems: stemsOf(`${text} ${dateWords(text)}`) }));
}

/** Whether the word at `at` stands where a passage has another, as `certificate` does for `the token expired`. */
function replacesWord(stems: string[], at: number, passages: Passage[]): boolean {
  const around = at === stems.length - 1 ? [-2, -1] : at === 0 ? [1, 2] : [-1, 1];
  const neighbours = around.map((offset) => stems[at + offset]);
  return passages.filter((passage) => neighbours.every((word) => word && passage.stems.has(word)))
    .flatMap(({ text }) => text.split(/[.!?"\n]/)).map((sentence) => factWords(sentence).map(stem))
    .some((recalled) =>
      recalled.some((word, place) =>
        !stems.includes(word) && around.every((offset, side) => recalled[place + offset] === neighbours[side])
      )
    );
}

function isRetold(sentence: string, passages: Passage[], { prompt, hasOtherSource }: Exchange): boolean {
  // The user's next words may mean nothing without the question.
  if (/[?？]\s*$/.test(sentence)) return false;
  // The first word has a capital whatever it is, and a list's number is not a fact.
  const words = factWords(sentence.replace(/^\s*\d+\.\s/, "").replace(/\p{L}/u, (letter) => letter.toLowerCase()));
  const stems = words.map(stem);
  let unmatched = words.map((word, at) => ({ word, stem: stems[at]!, at }));
  // A sentence may join two passages. Words that are scattered over more are chance.
  for (let round = 0; round < 2; round++) {
    unmatched = passages.map((passage) => unmatched.filter(({ stem }) => !passage.stems.has(stem)))
      .reduce((fewest, rest) => rest.length < fewest.length ? rest : fewest, unmatched);
  }
  // After a look elsewhere, a single new word may be the finding.
  if (hasOtherSource) return words.length > 0 && unmatched.length === 0;
  if (words.length > 0 && unmatched.length === words.length) return false;
  const question = prompt.slice(0, 2000);
  const asked = stemsOf(question);
  if (unmatched.filter(({ stem }) => !asked.has(stem)).length > words.length * REWORDING) return false;
  const choices = stemsOf([...question.matchAll(CHOICES)].flatMap((match) => match.slice(1)).join(" "));
  return !unmatched.some(({ word, stem, at }) =>
    DECISIVE.test(word) || choices.has(stem) || replacesWord(stems, at, passages)
  );
}

/** The `retold` for the marker of a reply at this point, or `undefined` when the model has not read memory. */
export function retoldIn(reply: string, exchange: Exchange): string | undefined {
  if (exchange.names.size === 0) return undefined;
  // The model may ask how much waits to be compiled on its way to something else.
  const names = [...exchange.names].filter((name) => name !== "compile_status" || !exchange.hasOtherSource);
  if (!exchange.hasWorked && names.some(isUpkeep)) return RETOLD.all;
  const passages = passagesOf(exchange.outputs);
  const sentences = sentencesOf(reply).filter((sentence) => /\S/.test(sentence));
  const retold = sentences.filter((sentence) => isRetold(sentence, passages, exchange));
  if (retold.length === sentences.length) return RETOLD.all;
  return [...new Set(retold.map(sentenceHash))].join(",") || RETOLD.none;
}
