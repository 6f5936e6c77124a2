/**
 * Finds the dates in a question. Questions are about the past, so "Tuesday" and "in May" mean the most recent ones.
 * @module
 */
import type { Chrono, ParsedComponents, ParsedResult } from "chrono-node";

/** An inclusive range of days, each written as `2026-05-04`. */
export interface Period {
  first: string;
  last: string;
}

export const ALL_TIME: Period = { first: "0000-01-01", last: "9999-12-31" };

/** The periods in a text, and the text without the words that named them. */
export interface ParsedDates {
  periods: Period[];
  rest: string;
}

type Day = Temporal.PlainDate;
type Span = [first: Day, last: Day];
type Unit = "days" | "weeks" | "months" | "years";

const MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|" +
  "oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const WEEKDAY = WEEKDAYS.join("|");
/** Every date matches this. The parser is only loaded for a match, and "now", "sun" or "for 3 days" are not dates. */
const DATE_HINT = new RegExp(
  String.raw`\b(?:${MONTH}|${WEEKDAY}|today|yesterday|tonight|ago|` +
    String
      .raw`(?:last|this) (?:night|morning|afternoon|evening|mon|tue|wed|thu|fri|sat|sun)|\d{4}[-/]\d\d?|\d\d?/\d\d?/\d{2,4})\b`,
  "i",
);
const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");

const DATE_WORD = new RegExp(`^(?:${MONTH}|${WEEKDAY}|yesterday)$`);

/** Whether a lower-case word is "yesterday", a weekday or the long name of a month. */
export function isDateWord(word: string): boolean {
  return word.length > 4 && DATE_WORD.test(word);
}

function spanContaining(unit: Unit, day: Day): Span {
  const first = day.subtract({
    days: { days: 1, weeks: day.dayOfWeek, months: day.day, years: day.dayOfYear }[unit] - 1,
  });
  return [first, first.add({ [unit]: 1 }).subtract({ days: 1 })];
}

const unitOf = (word: string): Unit => `${word.toLowerCase()}s` as Unit;

const monthNumber = (name: string): number =>
  "janfebmaraprmayjunjulaugsepoctnovdec".indexOf(name.slice(0, 3).toLowerCase()) / 3 + 1;

/** Phrases that are resolved here, because the parser reads them as a single day or not at all. */
const PHRASES: [RegExp, (today: Day, ...groups: string[]) => Span][] = [
  [
    new RegExp(String.raw`\b(${WEEKDAY}),? (?:of )?last week\b|\blast week,? (?:on )?(${WEEKDAY})\b`, "gi"),
    (today, before, after) =>
      spanContaining(
        "days",
        today.add({ days: WEEKDAYS.indexOf((before ?? after).toLowerCase()) - today.dayOfWeek - 6 }),
      ),
  ],
  [
    new RegExp(
      String.raw`\b(?:last|past) (\d{1,3}|few|couple(?: of)?|${NUMBER_WORDS.join("|")}) (day|week|month|year)s?\b`,
      "gi",
    ),
    (today, count, unit) => [
      today.subtract({ [unitOf(unit)]: Number(count) || NUMBER_WORDS.indexOf(count.toLowerCase()) + 1 || 3 }),
      today,
    ],
  ],
  [
    /\b(?:past|in the last) (week|month|year)\b(?! of)/gi,
    (today, unit) => [today.subtract({ [unitOf(unit)]: 1 }), today],
  ],
  [
    /\b(this|last) (week|month|year)\b(?! of)/gi,
    (today, which, unit) =>
      spanContaining(unitOf(unit), today.subtract({ [unitOf(unit)]: /last/i.test(which) ? 1 : 0 })),
  ],
  [/\b(?:this|last|over the|at the) weekend\b(?! of| before)/gi, (today) => {
    const saturday = today.subtract({ days: today.dayOfWeek % 7 + 1 });
    return [saturday, saturday.add({ days: 1 })];
  }],
  [
    /(?<=\b(?:in|during|since|before|after|until|summer|winter|spring|autumn|fall)(?: of)? |\bin \d{4} (?:and|or) |^(?=\d+$))((?:19|20)\d\d)\b(?![-/.]\d)/gi,
    (_, year) => spanContaining("years", new Temporal.PlainDate(Number(year), 1, 1)),
  ],
  [
    /(?<![\w./-])((?:19|20)\d\d)-(0[1-9]|1[0-2])(?![\w/-])/g,
    (_, year, month) => spanContaining("months", new Temporal.PlainDate(Number(year), Number(month), 1)),
  ],
  [
    /(?:((?:19|20)\d\d)[年년] ?|(?<!\d))(0?[1-9]|1[0-2])[月월](?: ?(0?[1-9]|[12]\d|3[01])[日号일])?/g,
    (today, year, month, day) => {
      const date = Temporal.PlainDate.from({ year: +(year ?? today.year), month: +month, day: +(day ?? 1) });
      const isToCome = !year && Temporal.PlainDate.compare(date, today) > 0;
      return spanContaining(day ? "days" : "months", date.subtract({ years: Number(isToCome) }));
    },
  ],
  [new RegExp(String.raw`\blast (${MONTH})\b(?!,? \d)`, "gi"), (today, name) => {
    const month = monthNumber(name);
    return spanContaining("months", new Temporal.PlainDate(today.year - (month < today.month ? 0 : 1), month, 1));
  }],
];

/** Phrases that the parser misreads, each with a replacement that it reads correctly. */
const REWORDINGS: [RegExp, string][] = [
  [/\b(?:morning|afternoon|evening|night) of\b/gi, "of"],
  [new RegExp(String.raw`\b(?:start|beginning|end) of (?=(?:${MONTH})\b)`, "gi"), "in "],
  [new RegExp(String.raw`\b(?:${WEEKDAY}|weekend) (before|after) (?=\d|(?:${MONTH})\b)`, "gi"), "week $1 "],
  [new RegExp(String.raw`\bbetween ((?:\w+ )?(?:${MONTH}|\w+day|[\d-]+)(?:,? \d\w*){0,2}) and\b`, "gi"), "from $1 to"],
];

function spanOf(parts: ParsedComponents, text: string, today: Day): Span {
  let day = Temporal.PlainDate.from({ year: parts.get("year")!, month: parts.get("month")!, day: parts.get("day")! });
  const unit = /\b(week|month|year)s? ago/i.exec(text)?.[1];
  if (unit) return spanContaining(unitOf(unit), day);
  if (parts.isCertain("weekday") && !parts.isCertain("day")) {
    const back = (today.dayOfWeek - day.dayOfWeek + 7) % 7;
    return spanContaining("days", today.subtract({ days: back === 0 && /last/i.test(text) ? 7 : back }));
  }
  if (!parts.isCertain("year") && parts.isCertain("month")) {
    day = day.with({ year: today.year });
    if (Temporal.PlainDate.compare(day, today) > 0) day = day.subtract({ years: 1 });
  }
  // For "the week before 9 June", the parser returns the day of that week that is furthest from 9 June.
  const side = /\bweek (before|after)\b/i.exec(text)?.[1]?.toLowerCase();
  if (side) return side === "before" ? [day, day.add({ days: 6 })] : [day.subtract({ days: 6 }), day];
  return spanContaining(parts.isCertain("month") && !parts.isCertain("day") ? "months" : "days", day);
}

/** Whether a match is really a date. "Next Friday" is not in the past, and a bare "May" may be a name or a verb. */
function isDate({ text, index, start }: ParsedResult, question: string): boolean {
  if (!DATE_HINT.test(text) || /\bnext\b/i.test(text) || Math.abs(start.get("year")! - 2000) > 500) return false;
  return !new RegExp(`^(?:${MONTH})$`, "i").test(text) || isMonth(text, index, question);
}

/** Whether the name of a month that stands alone at an index means that month. */
function isMonth(text: string, index: number, question: string): boolean {
  const before = question.slice(0, index);
  return text === question.trim() ||
    /\b(?:in|of|during|since|before|after|until|last|this|early|mid|late)[ -]$/i.test(before) ||
    new RegExp(String.raw`\bin (?:${MONTH}) (?:and|or) $`, "i").test(before);
}

/**
 * Turns a span into a period. If the text before it (`lead`) ends in a word such as "since", the period is open-ended.
 */
function periodOf([first, last]: Span, lead: string, today: Day): Period {
  const side = /\b(since|after|before|until)(?: the)? *$/i.exec(lead)?.[1]?.toLowerCase();
  if (side === "before") return { first: ALL_TIME.first, last: first.subtract({ days: 1 }).toString() };
  if (side === "after") return { first: last.add({ days: 1 }).toString(), last: today.toString() };
  return {
    first: side === "until" ? ALL_TIME.first : first.toString(),
    last: (side === "since" ? today : last).toString(),
  };
}

const [DAY_NUMBER, YEAR] = [String.raw`(\d\d?)(?:st|nd|rd|th)?`, String.raw`(?:19|20)\d\d`];
/** The commonest ways to write one day or month, perhaps with a time. */
const PLAIN_DATE = new RegExp(
  String.raw`\b(?:(today|tonight|yesterday)|(?:(last|next|this) )?(${WEEKDAY})|(${YEAR})-(\d\d)-(\d\d)|` +
    String.raw`(?:${DAY_NUMBER} (?:of )?)?(${MONTH})(?: ${DAY_NUMBER})?(?:,? ?(${YEAR}))?)\b` +
    String.raw`(?: at \d\d?(?::\d\d)? ?(?:[ap]m)?\b)?`,
  "i",
);
/** Next to a date, these may change what it means. */
const MODIFIER_BEFORE =
  /(?:\d\w*(?: (?:to|until|till|through))?|\b(?:last|next|this|past|(?:day|week|month|year)s? \w+))\W*(?:the |on )?$|[\w./-]$/i;
const MODIFIER_AFTER =
  /^(?:[/.:-]\w|\W*(?:\d|(?:to|until|till|through|of|last|next|this|morning|afternoon|evening|night)\b))/i;

/** The span of a `PLAIN_DATE`, or `undefined` for one that is no day of the calendar. */
function plainSpan(match: RegExpExecArray, today: Day): Span | undefined {
  const [, word, which, weekday, isoYear, isoMonth, isoDay, dayBefore, monthName, dayAfter, writtenYear] = match;
  if (word) return spanContaining("days", today.subtract({ days: Number(/^y/i.test(word)) }));
  if (weekday) {
    const back = (today.dayOfWeek + 6 - WEEKDAYS.indexOf(weekday.toLowerCase())) % 7;
    return spanContaining("days", today.subtract({ days: back || (/last/i.test(which ?? "") ? 7 : 0) }));
  }
  const [year, day] = [isoYear ?? writtenYear, isoDay ?? dayBefore ?? dayAfter];
  const month = Number(isoMonth ?? monthNumber(monthName!));
  if (month < 1 || Number(day) < 1 || (dayBefore && dayAfter)) return undefined;
  const date = Temporal.PlainDate.from({ year: Number(year ?? today.year), month, day: Number(day ?? 1) });
  if (date.month !== month || date.day !== Number(day ?? 1)) return undefined;
  const isToCome = !year && Temporal.PlainDate.compare(date, today) > 0;
  return spanContaining(day ? "days" : "months", date.subtract({ years: Number(isToCome) }));
}

/** Reads a text whose only date is a plain one. The parser takes as long to load as Deno does to start. */
function onlyPlainDate(text: string, today: Day): ParsedDates | undefined {
  const match = PLAIN_DATE.exec(text);
  if (!match) return undefined;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  if (DATE_HINT.test(`${before} ${after}`) || MODIFIER_BEFORE.test(before) || MODIFIER_AFTER.test(after)) {
    return undefined;
  }
  const isBareMonth = match[0] === match[8];
  if (/^next/i.test(match[0]) || (isBareMonth && !isMonth(match[0], match.index, text))) {
    return { periods: [], rest: text };
  }
  const span = plainSpan(match, today);
  return span && { periods: [periodOf(span, before, today)], rest: `${before} ${after}` };
}

function parsedDates(parser: Chrono, text: string, today: Day): ParsedDates {
  const periods: Period[] = [];
  let rest = text;
  // The parser works in the machine's time zone, so it gets the user's date as a local date.
  const found = parser.parse(text, new Date(today.year, today.month - 1, today.day, 12));
  for (const result of found.filter((result) => isDate(result, text)).reverse()) {
    const last = spanOf(result.end ?? result.start, result.text, today)[1];
    // The start of "March to May 2023" is the last March before its end.
    const [first] = spanOf(result.start, result.text, result.end ? last : today);
    const before = rest.slice(0, result.index);
    periods.push(periodOf([first, last], before, today));
    rest = `${before} ${rest.slice(result.index + result.text.length)}`;
  }
  return { periods, rest };
}

/** The periods that a text names, relative to `today`. */
export async function datesIn(text: string, today: Day): Promise<ParsedDates> {
  const periods: Period[] = [];
  let rest = text;
  for (const [pattern, resolve] of PHRASES) {
    rest = rest.replace(pattern, (_, ...groups) => {
      periods.push(periodOf(resolve(today, ...groups), rest.slice(0, groups.at(-2)), today));
      return " ";
    });
  }
  if (!DATE_HINT.test(rest)) return { periods, rest };
  for (const [pattern, better] of REWORDINGS) rest = rest.replace(pattern, better);
  const plain = onlyPlainDate(rest, today);
  if (plain) return { periods: [...periods, ...plain.periods], rest: plain.rest };
  const { casual, GB } = await import("chrono-node/en");
  // A date such as 5/4/2023 is read both with the month first and with the day first.
  const readings = (/\d\/\d/.test(rest) ? [casual, GB] : [casual]).map((parser) => parsedDates(parser, rest, today));
  const distinct = new Map(readings.flatMap(({ periods }) => periods).map((one) => [one.first + one.last, one]));
  return { periods: [...periods, ...distinct.values()], rest: readings[0]!.rest };
}
