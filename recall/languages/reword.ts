/**
 * Puts a question's words of time into English, so that one reader of dates and tenses serves every language. The words
 * come from the Unicode locale data in `Intl`, from chrono's locales, and from the table of languages.
 * @module
 */
import type { ParsedResult } from "chrono-node";
import { DATE_PARSERS } from "./date_parsers.ts";
import { phrasesIn } from "./detect.ts";
import type { Language } from "./table.ts";

const UNITS = ["day", "week", "month", "year"] as const;
/** Counts that between them take every plural form. */
const COUNTS = [1, 3, 5, 11];

/** A pattern, and the English for it, in which `$1` is what the pattern captured. */
type Rewording = [pattern: string, english: string];

const literal = (phrase: string): string =>
  phrase.toLowerCase().replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s/g, "\\s*");

/** Matches a letter or digit. There are a hundred patterns to a language, and `\p{L}` takes long to compile. */
const LETTER = "[\\da-z\\u00C0-\\u060B\\u0620-\\u0963\\u0966-\\u1FFF\\uAC00-\\uD7A3]";
/** Stands on both sides of what is in English already, which is not read again: "ago" is a month in Spanish. */
const MARK = "\uE000";

/** Makes a pattern for lower-case text match only whole words, in a script that separates them. */
function whole(pattern: string, { script }: Language, isParticleAllowed = script === "Hangul"): RegExp {
  if (script === "Han" || script === "Thai") return new RegExp(pattern, "g");
  return new RegExp(`(?<!${LETTER})(?:${pattern})${isParticleAllowed ? "" : `(?!${LETTER})`}`, "g");
}

function outsideMarks(text: string, reword: (part: string) => string): string {
  return text.split(MARK).map((part, at) => at % 2 ? part : reword(part)).join(MARK);
}

/** "Yesterday", "last week", "3 days ago" and the like. */
function relativeTimes({ code, numbers = "" }: Language): Rewording[] {
  const [named, counted] = (["auto", "always"] as const).map((numeric) =>
    new Intl.RelativeTimeFormat(code, { numeric })
  );
  const english = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  const counts = [["\\d{1,3}", "$1"], ...numbers.split(" ").map((forms, at) => [forms.replaceAll("/", "|"), at + 1])];
  return UNITS.flatMap((unit) => [
    ...[-2, -1, 0].map((by): Rewording => [literal(named!.format(by, unit)), english.format(by, unit)]),
    ...[...new Set(COUNTS.map((count) => literal(counted!.format(-count, unit)).replace(/\p{Nd}+/u, "#")))]
      .filter((pattern) => pattern.includes("#"))
      .flatMap((pattern) =>
        counts.filter(([forms]) => forms).map((
          [forms, count],
        ): Rewording => [pattern.replace("#", `(${forms})`), `${count} ${unit}s ago`])
      ),
  ]);
}

function nameIn(code: string, part: "month" | "weekday", date: Date): string {
  return date.toLocaleDateString(code, { [part]: "long" });
}

/** The names of months and weekdays, with the endings that they take in Swedish, Finnish and Turkish. */
function calendarNames({ code }: Language): Rewording[] {
  const name = (part: "month" | "weekday", date: Date): string =>
    `${literal(nameIn(code, part, date))}(?:s|ssa|['’]${LETTER}+)?`;
  const months = Array.from({ length: 12 }, (_, month) => new Date(2000, month, 1))
    .filter((date) => !/\d/.test(nameIn(code, "month", date)));
  return [
    ...months.flatMap((date): Rewording[] => [
      [`(\\d\\d?)\\.? ${name("month", date)}`, `$1 ${nameIn("en", "month", date)}`],
      [`${name("month", date)}`, `in ${nameIn("en", "month", date)}`],
    ]),
    ...Array.from({ length: 7 }, (_, day): Rewording => {
      const date = new Date(2000, 0, day + 1);
      return [name("weekday", date), nameIn("en", "weekday", date)];
    }),
  ];
}

/** A parsed date in English, with only the parts that the text gave. A time of day alone gives `undefined`. */
function parsedInEnglish({ start, end, text }: ParsedResult): string | undefined {
  // The English reader knows 2023年5月4日 and 5/4/2023. A short name of a day or month is more often another word.
  if (end || /\d[年月]|^[\d ./-]+$|^[a-zà-я]{1,3}\W*$/.test(text)) return undefined;
  const year = start.isCertain("year") ? ` ${start.get("year")}` : "";
  const month = nameIn("en", "month", start.date());
  if (start.isCertain("month")) {
    return start.isCertain("day") ? `${start.get("day")} ${month}${year}` : `in ${month}${year}`;
  }
  return start.isCertain("weekday") ? nameIn("en", "weekday", start.date()) : undefined;
}

function withParsedDates(text: string, { code }: Language, today: Temporal.PlainDate): string {
  const results = DATE_PARSERS[code]?.parse(text, new Date(today.year, today.month - 1, today.day, 12)) ?? [];
  return results.reduceRight((rest, result) => {
    const english = parsedInEnglish(result);
    if (!english) return rest;
    return rest.slice(0, result.index) + MARK + english + MARK + rest.slice(result.index + result.text.length);
  }, text);
}

const compiled = new Map<Language, [RegExp, string][][]>();

/** A language's phrases and its calendar names. Longer phrases go first: "avant-hier" holds "hier". */
function rewordingsOf(language: Language): [RegExp, string][][] {
  const listed = Object.entries({ ...language.times, ...language.tenses })
    .flatMap(([english, list]) => phrasesIn(list).map((phrase): Rewording => [literal(phrase), english]));
  const phrases = [...listed, ...relativeTimes(language)].sort(([a], [b]) => b.length - a.length);
  return [phrases, calendarNames(language)].map((some) =>
    some.map(([pattern, english]) => [whole(pattern, language), MARK + english + MARK])
  );
}

function withRewordings(text: string, language: Language, today: Temporal.PlainDate): string {
  if (!compiled.has(language)) compiled.set(language, rewordingsOf(language));
  const [phrases, names] = compiled.get(language)!;
  const reworded = (start: string, all: [RegExp, string][]): string =>
    all.reduce((rest, [pattern, english]) => outsideMarks(rest, (part) => part.replace(pattern, english)), start);
  return reworded(outsideMarks(reworded(text, phrases!), (part) => withParsedDates(part, language, today)), names!);
}

/** A question in lower case, with its words of time and tense in English. */
export function withEnglishTimes(question: string, languages: Language[], today: Temporal.PlainDate): string {
  const text = question.normalize("NFC").toLowerCase().replaceAll(MARK, " ")
    // In 上周二, "last week's Tuesday", the weekday shares its first character with the week.
    .replace(/(?<=上个?(?:周|週|星期|礼拜))(?=[一二三四五六日])/g, "星期");
  return languages.reduce((rest, language) => withRewordings(rest, language, today), text).replaceAll(MARK, " ")
    .replace(/(?<=last week) *の/g, " ").replace(/ +/g, " ").replace(/\b(since|in) in\b/g, "$1");
}

/** A question without its language's particles and common words. */
export function withoutCommonWords(question: string, language: Language): string {
  const longestFirst = language.common.split(/\s+/).sort((a, b) => b.length - a.length);
  const common = whole(longestFirst.join("|"), language, false);
  // A Chinese word of two characters may hold a common one, so only a sentence loses them.
  const bare = language.script === "Han" && question.length < 5 ? question : question.replace(common, " ");
  return language.particles ? bare.replace(language.particles, " ").replace(common, " ") : bare;
}
